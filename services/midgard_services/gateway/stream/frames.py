"""Cursors, and the frames that carry them, ready for the wire."""

import re
from typing import Final

import msgspec
from msgspec import Struct

from midgard_contracts.chat import ChatFrame, NoticesFrame
from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent
from midgard_contracts.records import Record
from midgard_contracts.views import Heartbeat, RecordFrame, Subscribed
from midgard_services.gateway.http.sockets import framed
from midgard_services.infra.chat import Said

_CURSOR: Final = re.compile(r"(?:([0-9]{1,16})-)?([0-9]{1,16})")

decode_record: Final = msgspec.json.Decoder(Record).decode


class Cursor(Struct, frozen=True):
    """A bare position has no `epoch`, and is taken to be of the present one."""

    epoch: int | None
    position: int


def parse_cursor(text: str) -> Cursor:
    if found := _CURSOR.fullmatch(text):
        return Cursor(int(found[1]) if found[1] else None, int(found[2]))
    detail = f"`after` must be a frame's cursor, such as 1-250, or a position, not {quoted(text)}."
    raise ProblemError("invalid_request", detail)


def record_frame(record: Record, events: list[AnyEvent], epoch: int) -> bytes:
    """Empty if there are no events. `epoch` is the world's present one."""
    if not events:
        return b""
    cursor = f"{epoch}-{record.position}"
    frame = RecordFrame(cursor, record.epoch, record.position, record.at_ms, record.hash, events)
    return _framed(frame)


def subscribed_frame(epoch: int, position: int) -> bytes:
    return _framed(Subscribed(f"{epoch}-{position}", epoch, position))


def heartbeat_frame(epoch: int, position: int) -> bytes:
    return _framed(Heartbeat(f"{epoch}-{position}", epoch, position))


def chat_frame(said: Said, epoch: int, position: int) -> bytes:
    head = (f"{epoch}-{position}", epoch, position, said.audience.alliance)
    frame = ChatFrame(*head, said.message) if said.message else NoticesFrame(*head, said.notices)
    return _framed(frame)


def history_changed() -> ProblemError:
    return ProblemError(
        "history_changed",
        "The cursor is not from this world's present history, as happens after a restore."
        " Read the views again, and connect with their `position` as `after`.",
    )


def _framed(frame: Struct) -> bytes:
    return framed(msgspec.json.encode(frame))
