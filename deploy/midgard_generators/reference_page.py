"""Writes docs/reference.md from the contracts."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, Final, get_args

from msgspec.structs import FieldInfo
from msgspec.structs import fields as fields_of

from midgard_contracts.codes import REFUSAL_CODES, REQUEST_CODES
from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.commands.admin import ModeratorCommand, OperatorCommand
from midgard_contracts.errors import problem
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import PublicEvent
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.quotes import AnyQuote
from midgard_generators.client_methods import method_name, view_routes
from midgard_generators.markdown import Row, table
from midgard_services.gateway.route_types import Route, SocketRoute, W
from midgard_services.gateway.routes import ROUTES, SOCKET_ROUTES

_TOKEN: Final = {
    "owner": "a player's own",
    "anyone": "no",
    "viewer": "optional",
    "token": "yes",
    "moderator": "a moderator's",
    "operator": "an operator's",
}
_HEAD: Final = """# Reference

Every route, command, event and code. `deploy/generate` writes this page from the
contracts. [The API](api.md) explains their use, and `/openapi.json` has each field's type and
bounds. `W` stands for `/v1/worlds/{world}`. A field marked `?` may be left out.
"""


def text() -> str:
    sections = [
        _HEAD,
        "## Routes\n",
        table("route, parameters, token, the client's view, gives or does", _routes()),
        "## Commands\n",
        "Each has a [client](client.md) method of its name. † needs an operator's token,"
        " and ‡ a moderator's or an operator's.\n",
    ]
    for service, commands in COMMANDS_OF.items():
        sections += [f"### {service}\n", _messages(commands)]
    sections += [
        "## Quotes\n",
        _messages(AnyQuote),
        "## Events\n",
        "A client gets only the events, and the parts of them, that its account may see.\n",
        _messages(AnyEvent),
        "## A hold's events\n",
        _messages(HoldEvent),
        "## Codes\n",
        "### Of any request or stream\n",
        table(
            "`code`, status, meaning",
            [(f"`{code}`", problem(code, "").status, says) for code, says in REQUEST_CODES.items()],
        ),
        "### Refusals\n",
        "Each has the status 409.\n",
        table("`code`, meaning", [(f"`{code}`", says) for code, says in REFUSAL_CODES.items()]),
    ]
    return "\n".join(sections)


def _routes() -> Iterator[Row]:
    for route in ROUTES:
        method = f"`{method_name(route)}`" if route in view_routes() else ""
        yield (
            _route(route.method, route),
            _query(route),
            _TOKEN[route.access],
            method,
            route.summary,
        )
    for socket in SOCKET_ROUTES:
        yield _route("WS", socket), _query(socket), "a ticket", "", socket.summary


def _route(method: str, route: Route | SocketRoute) -> str:
    return f"`{method} {route.path.replace(W, 'W')}`"


def _query(route: Route | SocketRoute) -> str:
    fields = fields_of(route.query) if route.query else ()
    return _fields(field for field in fields if f"{{{field.name}}}" not in route.path)


def _messages(union: Any) -> str:
    rows = [
        (
            f"`{each.__struct_config__.tag}`{_mark(each)}",
            _fields(fields_of(each)),
            " ".join(inspect.cleandoc(each.__doc__ or "").split()),
        )
        for each in get_args(union)
    ]
    return table("`type`, fields, notes", rows)


def _mark(message: type) -> str:
    if issubclass(message, PublicEvent):
        return " (public)"
    if issubclass(message, ModeratorCommand):
        return " ‡"
    return " †" if issubclass(message, OperatorCommand) else ""


def _fields(fields: Iterable[FieldInfo]) -> str:
    return ", ".join(
        f"`{field.encode_name}`{'' if field.required else '?'}"
        for field in sorted(fields, key=lambda field: not field.required)
    )
