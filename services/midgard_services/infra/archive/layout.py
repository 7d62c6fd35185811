"""The three kinds of line in an archive: the header, stored records and the trailer."""

import re
from typing import Annotated, Final, TypeVar

import msgspec
from msgspec import Meta, Struct

from midgard_contracts.chain import EMPTY, Head, Link, hash_of
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.wire import WORLD_NAME_PATTERN

MAGIC: Final = "midgard"
FORMAT: Final = 1
MAX_LINE_BYTES: Final = 64 * 1024 * 1024

# What msgspec raises for bytes that are not the JSON that was asked for.
UNDECODABLE: Final = (msgspec.DecodeError, UnicodeError, RecursionError)

_LOG_NAME: Final = re.compile(rf"{WORLD_LOG}|[a-z]{{1,20}}:[0-9]{{1,16}}")
_WORLD_TAG: Final = b'","log":"%b",' % WORLD_LOG.encode()
_TAG_START: Final = len(f'{{"hash":"{EMPTY.hash}')

S = TypeVar("S", bound=Struct)


class Preamble(Struct, frozen=True):
    """What the header of every format begins with."""

    archive: str
    format: Annotated[int, Meta(ge=1)]


class Header(Preamble, frozen=True):
    world: Annotated[str, Meta(pattern=rf"\A{WORLD_NAME_PATTERN}\Z")]


class Trailer(Struct, frozen=True):
    heads: dict[str, Head]


def log_of(line: bytes) -> str | None:
    """The log that a stored record belongs to, or None if the line is no record."""
    if line.startswith(_WORLD_TAG, _TAG_START):
        return WORLD_LOG
    link = decoded(line, Link)
    return link.log if link and _LOG_NAME.fullmatch(link.log) else None


def decoded(line: bytes, shape: type[S]) -> S | None:
    try:
        return msgspec.json.decode(line, type=shape)
    except UNDECODABLE:
        return None


class Heads:
    """Where each log has got to. It counts lines, and leaves the chain to `ChainReader`."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[int, bytes]] = {}

    def add(self, log: str, line: bytes) -> None:
        self._last[log] = self.count(log) + 1, line

    def count(self, log: str) -> int:
        return self._last.get(log, (0, b""))[0]

    def heads(self) -> dict[str, Head]:
        return {log: Head(count, hash_of(line)) for log, (count, line) in self._last.items()}
