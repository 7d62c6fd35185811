"""The hash chain, the same for every log.

A stored record is one line of JSON that begins `{"hash":"<64 hex digits>",`. That hash is the
SHA-256 of the previous record's 64 digits followed by the rest of the line, from the 76th byte on.
"""

from hashlib import sha256
from typing import Final, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

_PREFIX: Final = b'{"hash":"'
_HASH_END: Final = len(_PREFIX) + 64
_SPAN_START: Final = _HASH_END + len(b'",')

_encode: Final = msgspec.json.Encoder().encode


class Link(Struct, frozen=True, omit_defaults=True, gc=False, kw_only=True):
    """What the records of every log begin with. Positions count from 1."""

    hash: str = ""
    log: str
    position: int


class Head(Struct, frozen=True, gc=False):
    """A log's last record."""

    position: int
    hash: str


EMPTY: Final = Head(0, "0" * 64)

L = TypeVar("L", bound=Link)


class ChainError(Exception):
    """A log does not continue soundly at `position`."""

    def __init__(self, position: int, cause: str) -> None:
        super().__init__(f"position {position}: {cause}")
        self.position = position
        self.cause = cause


class UnreadableError(ChainError):
    """A record's hash is sound, but this release cannot read it."""


def hash_of(line: bytes) -> str:
    """The hash that a stored record claims."""
    return line[len(_PREFIX) : _HASH_END].decode("ascii", "replace")


def seal(record: L, previous_hash: str) -> tuple[L, bytes]:
    """Give a record that has no hash yet its hash and its stored line."""
    span = _encode(record)[1:]
    digits = sha256(previous_hash.encode() + span).hexdigest()
    return replace(record, hash=digits), b"".join((_PREFIX, digits.encode(), b'",', span))


class ChainReader(Generic[L]):
    """Verifies and decodes a log's lines, one after another, from `head` on."""

    def __init__(self, record_type: type[L], head: Head = EMPTY) -> None:
        self._decode = msgspec.json.Decoder(record_type).decode
        self._position = head.position
        self._hash = head.hash.encode()

    @property
    def head(self) -> Head:
        return Head(self._position, self._hash.decode())

    def read(self, line: bytes) -> L:
        position = self._position + 1
        digits = sha256(self._hash + line[_SPAN_START:]).hexdigest().encode()
        if line[:_SPAN_START] != _PREFIX + digits + b'",':
            raise ChainError(position, self._break_in(line, digits.decode()))
        try:
            record = self._decode(line)
        except (msgspec.DecodeError, UnicodeError) as error:
            cause = f"the record cannot be read ({error}); a newer release may have written it"
            raise UnreadableError(position, cause) from None
        if record.position != position:
            raise ChainError(position, f"expected this position, found {record.position}")
        self._position, self._hash = position, digits
        return record

    def _break_in(self, line: bytes, expected: str) -> str:
        try:
            found = msgspec.json.decode(line, type=Link)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return f"expected a record, found a damaged line ({error})"
        if found.position != self._position + 1:
            return f"expected this position, found {found.position}"
        return f"expected the hash {expected}, found {found.hash[:64]!r}"
