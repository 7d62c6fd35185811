"""The WebSocket streams and the bus's subjects, as AsyncAPI 3."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, get_args

from midgard_contracts import analysis, feed, proofs, wire
from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.holds import wire as holds
from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.quotes import SERVICE_OF_QUOTE
from midgard_contracts.records import Record
from midgard_services.gateway.route_types import SocketRoute
from midgard_services.gateway.schemas.openapi import info, query_fields
from midgard_services.gateway.schemas.shapes import (
    COMMAND_OR_LIST,
    Json,
    Shapes,
    reference,
    rewritten,
    used_by,
)

_DESCRIPTION: Final = """\
Midgard's streams, and its subjects on NATS. Clients must ignore fields, event types and frame \
types that they do not know. A channel marked `x-internal` joins Midgard's own services, and may \
change in any release. `/openapi.json` describes the HTTP API."""

_SUBSCRIBING: Final = "A client chooses which public events it is sent, by type and by place."
_W: Final = "{world}"
_HOLD: Final[Any] = "{id}"
_PARAMETERS: Final = {
    "world": "A world's name.",
    "id": "A hold's id.",
    "service": "The service that takes the `type`.",
    "type": "The event's `type`.",
    "host": "One copy of the holds service.",
}


@dataclass(frozen=True)
class _Subject:
    """Midgard answers a `message` that has a `reply`, and sends one that has none.

    A public subject takes a `Request` with this `body`, for one of these `services`.
    """

    name: str
    address: str
    summary: str
    message: Any
    reply: Any = None
    body: Json | None = None
    services: Sequence[str] = ()
    is_feed: bool = False


# fmt: off
_SUBJECTS: Final = (
    _Subject("commands", wire.commands_subject(_W, "{service}"),
             "A command or a list, as over HTTP, for trusted programs.",
             wire.Request, wire.Reply, COMMAND_OR_LIST, sorted(COMMANDS_OF)),
    _Subject("quotes", wire.quotes_subject(_W, "{service}"),
             "A quote, as over HTTP, for trusted programs.",
             wire.Request, wire.Reply, reference("Quote"), sorted(set(SERVICE_OF_QUOTE.values()))),
    _Subject("events", feed.feed_subject(_W, "{type}"),
             "The event feed, in the JetStream stream `MIDGARD_EVENTS_{world}`. It shows every"
             " hidden army. `epoch_begun` announces a restore.",
             feed.FeedEvent, is_feed=True),
    _Subject("views", wire.views_subject(_W),
             "The gateway asks the projector for a view.", wire.ViewRequest, wire.Reply),
    _Subject("proofs", proofs.proofs_subject(_W),
             "The gateway asks the projector for a checkpoint or a proof.",
             proofs.AnyProofQuery, wire.Reply),
    _Subject("analysis", analysis.analysis_subject(_W),
             "SQL, snapshots and rebuilds, for the projector.", analysis.AnyRequest, wire.Reply),
    _Subject("orders", wire.orders_subject(_W),
             "The order log. The resolver answers on the subject that a batch names in `reply`.",
             wire.OrderBatch, wire.Answers),
    _Subject("records", wire.records_subject(_W),
             "The record log. A message holds records as lines, or a part of one, or nothing."
             " With the header `Midgard-Encoding: zstd`, it is one Zstandard frame of that.",
             Record),
    _Subject("resolver", wire.resolver_subject(_W),
             "An empty request, which a resolver at work answers with nothing or with its trouble.",
             str, str),
    _Subject("holds", holds.holds_subject(_W),
             "For any copy of the holds service.", holds.HoldRequest, wire.Reply),
    _Subject("hold_host", holds.host_subject(_W, "{host}"),
             "For the copy that has the hold.", holds.HoldRequest, wire.Reply),
    _Subject("hold_bulletins", holds.bulletins_subject(_W, _HOLD),
             "A hold's frames, for the gateways of its watchers.", holds.Bulletin),
    _Subject("hold_log", holds.hold_log_subject(_W, _HOLD),
             "A hold's log. A message holds records as lines.", HoldRecord),
)
# fmt: on


def asyncapi(sockets: Sequence[SocketRoute]) -> Json:
    on_bus = [each for subject in _SUBJECTS for each in (subject.message, subject.reply) if each]
    on_sockets = [each for socket in sockets for each in (socket.frames, socket.takes) if each]
    shapes = Shapes([*on_bus, *on_sockets])
    channels: Json = {}
    operations: Json = {}
    for socket in sockets:
        name = "hold_stream" if "/holds/" in socket.path else "stream"
        channels[name] = _socket_channel(socket, shapes)
        operations[name] = _operation("send", name, socket.summary)
        if socket.takes:
            # An operation that names no messages has all those of its channel.
            operations[name]["messages"] = _references(name, channels[name]["messages"])
            tag = str(socket.takes.__struct_config__.tag)
            channels[name]["messages"][tag] = _message(shapes.of(socket.takes))
            operations[tag] = _operation("receive", name, _SUBSCRIBING)
            operations[tag]["messages"] = _references(name, [tag])
    for subject in _SUBJECTS:
        name, action = subject.name, "receive" if subject.reply else "send"
        channels[name] = _subject_channel(subject, shapes)
        operations[name] = _operation(action, name, subject.summary)
        if subject.reply:
            channels[f"{name}_reply"] = _reply_channel(subject, shapes)
            operations[name]["reply"] = {"channel": {"$ref": f"#/channels/{name}_reply"}}
    return {
        "asyncapi": "3.0.0",
        "info": info(_DESCRIPTION),
        "defaultContentType": "application/json",
        "servers": {
            "gateway": _server("ws", "127.0.0.1:8000"),
            "broker": _server("nats", "127.0.0.1:4222"),
        },
        "channels": channels,
        "operations": operations,
        "components": {
            "schemas": {
                name: rewritten(schema, _as_draft_7)
                for name, schema in used_by(channels, shapes.components).items()
            }
        },
    }


def _socket_channel(socket: SocketRoute, shapes: Shapes) -> Json:
    query = {
        field.name: schema
        for field, schema in query_fields(socket.query)
        if f"{{{field.name}}}" not in socket.path
    }
    frames = {frame.__struct_config__.tag: shapes.of(frame) for frame in get_args(socket.frames)}
    binding = {"query": {"type": "object", "properties": query, "required": ["ticket"]}}
    return _channel("gateway", socket.path, frames) | {
        "description": "`POST /v1/worlds/{world}/stream-tickets` gives a `ticket`.",
        "bindings": {"ws": binding},
    }


def _subject_channel(subject: _Subject, shapes: Shapes) -> Json:
    if subject.body is None:
        channel = _channel("broker", subject.address, {"message": shapes.of(subject.message)})
        return channel if subject.is_feed else channel | {"x-internal": True}
    request = shapes.components[shapes.of(subject.message)["$ref"].rpartition("/")[2]]
    request = request | {"properties": request["properties"] | {"body": subject.body}}
    channel = _channel("broker", subject.address, {"message": request})
    channel["parameters"]["service"]["enum"] = subject.services
    return channel


def _reply_channel(subject: _Subject, shapes: Shapes) -> Json:
    channel = _channel("broker", None, {"reply": shapes.of(subject.reply)})
    return channel if subject.body else channel | {"x-internal": True}


def _channel(server: str, address: str | None, payloads: Json) -> Json:
    names = re.findall(r"\{(\w+)\}", address or "")
    parameters = {name: {"description": _PARAMETERS[name]} for name in names}
    return {
        "address": address,
        "servers": [{"$ref": f"#/servers/{server}"}],
        "messages": {name: _message(payload) for name, payload in payloads.items()},
    } | ({"parameters": parameters} if parameters else {})


def _message(payload: Json) -> Json:
    plain = {"contentType": "text/plain"} if payload == {"type": "string"} else {}
    return {"payload": rewritten(payload, _as_draft_7), **plain}


def _operation(action: str, channel: str, summary: str) -> Json:
    return {"action": action, "channel": {"$ref": f"#/channels/{channel}"}, "summary": summary}


def _references(channel: str, messages: Iterable[str]) -> list[Json]:
    return [{"$ref": f"#/channels/{channel}/messages/{name}"} for name in messages]


def _server(protocol: str, usual: str) -> Json:
    return {"host": "{host}", "protocol": protocol, "variables": {"host": {"default": usual}}}


def _as_draft_7(schema: Json) -> Json:
    """AsyncAPI stands on an older JSON Schema than OpenAPI does."""
    schema.pop("discriminator", None)
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    return schema
