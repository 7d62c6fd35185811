"""Writing to a log that has one writer at a time. Each message names the one that it follows."""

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
    """Keeps one message in flight, as the fence holds only then.

    `header` tells the broker what `sequence` is the last of: the stream, or the subject.
    `trouble` says why a message is not stored yet, for as long as it is not.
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
        """Return once the message is stored, however long the broker is away.

        An acknowledgement can be lost, so after an error `stored_as` reads the log. It gives the
        message's sequence if that is there, and raises `FencedError` if another writer's is.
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
    """The log's head once the message is stored, or None if it came through no fence."""
    position, _, digits = message.headers.get(_HEAD, "").partition(":")
    return Head(int(position), digits) if position.isascii() and position.isdecimal() else None


def in_runs(lines: Sequence[bytes], most_bytes: int) -> Iterator[Sequence[bytes]]:
    """Runs of lines that fit one message. A longer line is a run of its own."""
    start = size = 0
    for index, line in enumerate(lines):
        if size and size + len(line) > most_bytes:
            yield lines[start:index]
            start, size = index, 0
        size += len(line) + 1
    if size:
        yield lines[start:]
