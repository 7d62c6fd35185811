"""Fencing: makes sure that a log has only one writer at a time.

Every append names the sequence that it expects to follow. Once a new writer has appended anything,
the broker rejects the old writer's next append.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Final

import structlog

from midgard_contracts.chain import Head
from midgard_services.infra.bus.errors import BusError
from midgard_services.infra.bus.reader import Stored
from midgard_services.infra.bus.streams import Streams

_HEAD: Final = "Midgard-Head"
_WRITER: Final = "Midgard-Writer"
_FIRST_RETRY_S: Final = 0.05
_SLOWEST_RETRY_S: Final = 0.5

logger = structlog.get_logger()


class Fence:
    """Appends one message at a time, because each must name the sequence of the one before.

    `header` is the NATS header that carries the expected `sequence`, for either the whole stream or
    one subject. `trouble` is the last error while an append is being retried, and is otherwise
    empty.
    """

    def __init__(
        self, streams: Streams, subject: str, header: str, writer: str, sequence: int
    ) -> None:
        self.writer = writer
        self.sequence = sequence
        self.trouble = ""
        self._streams = streams
        self._subject = subject
        self._header = header

    async def store(
        self,
        data: bytes,
        head: Head,
        headers: Mapping[str, str],
        stored_as: Callable[[BusError], Awaitable[int | None]],
    ) -> None:
        """Append a message, retrying for as long as the broker is unavailable.

        An acknowledgement can be lost, so after an error `stored_as` looks at the log. It returns
        the message's sequence if it was stored after all, and raises `FencedError` if another
        writer's message is in its place.
        """
        headers = {
            **headers,
            _HEAD: f"{head.position}:{head.hash}",
            _WRITER: self.writer,
            self._header: str(self.sequence),
        }
        pause_s = _FIRST_RETRY_S
        while True:
            try:
                self.sequence = await self._streams.append(self._subject, data, headers)
                break
            except BusError as error:
                if sequence := await stored_as(error):
                    self.sequence = sequence
                    break
                if not self.trouble:
                    logger.warning("records_not_stored_yet", log=self._subject, cause=str(error))
                self.trouble = str(error)
            await asyncio.sleep(pause_s)
            pause_s = min(2 * pause_s, _SLOWEST_RETRY_S)
        self.trouble = ""


def writer_of(message: Stored) -> str:
    return message.headers.get(_WRITER, "")


def head_after(message: Stored) -> Head | None:
    """The log's head after this message, or None if a `Fence` did not write it."""
    position, _, digits = message.headers.get(_HEAD, "").partition(":")
    return Head(int(position), digits) if position.isascii() and position.isdecimal() else None


def in_runs(lines: Sequence[bytes], most_bytes: int) -> Iterator[Sequence[bytes]]:
    """Group lines so that each group fits one message. A longer line gets a group to itself."""
    start = size = 0
    for index, line in enumerate(lines):
        if size and size + len(line) > most_bytes:
            yield lines[start:index]
            start, size = index, 0
        size += len(line) + 1
    if size:
        yield lines[start:]
