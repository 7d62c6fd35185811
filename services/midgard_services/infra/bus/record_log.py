"""A world's record log, on a JetStream stream.

A message holds several whole lines, or one part of a line that is too long for a message. A new
writer first appends an empty message, its claim, which fences off the old writer. Each message's
`Midgard-Head` header gives the log's head after that message.

All but the smallest messages are compressed, which costs less than sending and syncing five times
as many bytes.
"""

import math
import secrets
from bisect import bisect_right, insort
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import aclosing, suppress
from typing import Final

import zstandard

from midgard_contracts.chain import EMPTY, Head, hash_of
from midgard_contracts.wire import records_subject
from midgard_services.infra import metrics
from midgard_services.infra.bus.connection import MAX_MESSAGE_BYTES, Bus
from midgard_services.infra.bus.errors import BusError, DamagedLogError, FencedError, SlotTakenError
from midgard_services.infra.bus.fence import Fence, head_after, in_runs, writer_of
from midgard_services.infra.bus.reader import Stored

# A reader is given lines as soon as this many bytes of them are unpacked.
UNPACKED_BYTES: Final = 512 * 1024

_PART: Final = "Midgard-Part"
_ENCODING: Final = "Midgard-Encoding"
_ZSTD: Final = "zstd"
_LEAST_COMPRESSED_BYTES: Final = 2_048
_FENCE: Final = "Nats-Expected-Last-Sequence"
_MAX_PROBES_KEPT: Final = 4_096


class RecordLog:
    def __init__(self, bus: Bus, world: str) -> None:
        self.stream = f"MIDGARD_RECORDS_{world}"
        self._world = world
        self._subject = records_subject(world)
        self._streams = bus.streams
        # The head's position after some messages, each with its sequence, in order.
        self._probed: list[tuple[int, int]] = []
        self._decompressor = zstandard.ZstdDecompressor()

    async def create(self) -> None:
        await self._streams.create(self.stream, self._subject, "records")

    async def head(self) -> Head:
        return self._head_after(await self._streams.last(self.stream, self._subject))

    async def hash_at(self, position: int) -> str | None:
        """The hash of the record at a position, if the log is that long."""
        async with aclosing(self.fetch(position - 1)) as lines:
            async for line in lines:
                return hash_of(line)
        return None

    async def contains(self, head: Head) -> bool:
        """Whether the log has a record with this hash at this position."""
        return await self.hash_at(head.position) == head.hash

    async def fetch(self, after: int) -> AsyncGenerator[bytes, None]:
        """The lines after a position, at one request a message. Use it to read only a few."""
        parts: list[bytes] = []
        sequence = await self._seek(after)
        while message := await self._streams.get(self.stream, sequence := sequence + 1):
            for line in self._lines_after(after, message, parts):
                after += 1
                yield line

    async def lines_at(self, positions: Iterable[int]) -> dict[int, bytes]:
        """The lines at scattered positions, each of which the log must have."""
        lines: dict[int, bytes] = {}
        for position in sorted(positions):
            if position not in lines:
                sequence, parts = await self._seek(position - 1), list[bytes]()
                while not (
                    found := self._lines_after(position - 1, await self._get(sequence + 1), parts)
                ):
                    sequence += 1
                lines.update(enumerate(found, position))
        return lines

    async def read(self, after: int) -> AsyncGenerator[list[bytes], None]:
        """The lines after a position, up to at least the head that the log has now."""
        last = (await self.head()).position
        if after < last:
            async with aclosing(self._follow(after)) as batches:
                async for lines, _ in batches:
                    yield lines
                    after += len(lines)
                    if after >= last:
                        return

    async def follow(self, after: int) -> AsyncGenerator[list[bytes], None]:
        """The lines after a position, and then each new batch as it is stored."""
        lag = metrics.Lag(metrics.PROJECTION_LAG_SECONDS.labels(self._world))
        async with aclosing(self._follow(after)) as batches:
            async for lines, stored_us in batches:
                with lag.working_on(stored_us):
                    yield lines

    async def writer(self) -> "RecordWriter":
        """Take the log over. From now on no earlier writer can add to it."""
        last = await self._streams.last(self.stream, self._subject)
        writer = RecordWriter(self, last.sequence if last else 0, self._head_after(last))
        await writer.claim()
        return writer

    async def _follow(self, after: int) -> AsyncGenerator[tuple[list[bytes], int], None]:
        parts: list[bytes] = []
        async with aclosing(self._streams.read(self.stream, await self._seek(after))) as batches:
            async for batch in batches:
                for lines in self._unpacked(after, batch, parts):
                    after += len(lines)
                    yield lines, batch[0].wall_us

    def _unpacked(
        self, after: int, batch: list[Stored], parts: list[bytes]
    ) -> Iterator[list[bytes]]:
        """A batch's lines, a bounded part at a time. Repeated text can unpack a thousandfold."""
        fresh: list[bytes] = []
        size = 0
        for message in batch:
            try:
                lines = self._lines_after(after, message, parts)
            except DamagedLogError:
                # The lines before the damage are sound, so the reader gets them before the error.
                if fresh:
                    yield fresh
                raise
            fresh += lines
            after, size = after + len(lines), size + sum(map(len, lines))
            if size >= UNPACKED_BYTES:
                yield fresh
                fresh, size = [], 0
        if fresh:
            yield fresh

    def _lines_after(self, position: int, message: Stored, parts: list[bytes]) -> list[bytes]:
        head = self._head_after(message)
        lines = _lines_in(self._decompressed(message), parts)
        before = head.position - len(lines)
        if before > position:
            raise self._damage(f"the record at position {position + 1} is missing")
        return lines[position - before :]

    def _decompressed(self, message: Stored) -> Stored:
        if _ENCODING not in message.headers:
            return message
        with suppress(zstandard.ZstdError):
            if 0 < zstandard.frame_content_size(message.data) <= MAX_MESSAGE_BYTES:
                return message._replace(data=self._decompressor.decompress(message.data))
        raise self._damage(f"its message {message.sequence} cannot be decompressed")

    async def _seek(self, position: int) -> int:
        """The last sequence that a reader of the lines after `position` can skip."""
        if not position:
            return 0
        if not self._probed or self._probed[-1][0] <= position:
            last = await self._streams.last(self.stream, self._subject)
            if last is None:
                return 0
            self._note(last)
        found = await self._search(position)
        part, parts = _part_of(await self._get(found)) if found else (1, 1)
        return found if part == parts else found - part

    async def _search(self, position: int) -> int:
        """The last sequence whose head is at or before `position`.

        Messages hold similar numbers of lines, so each probe is aimed by interpolation between the
        nearest earlier probes. Every third one halves the range, which bounds the worst case.
        """
        turn = 0
        while True:
            turn += 1
            index = bisect_right(self._probed, (position, math.inf))
            low_position, low = self._probed[index - 1] if index else (0, 0)
            if index == len(self._probed):
                return low
            high_position, high = self._probed[index]
            if high - low == 1:
                return low
            share = (
                (position + 1 - low_position) / (high_position - low_position) if turn % 3 else 0.5
            )
            self._note(await self._get(min(high - 1, low + max(1, int(share * (high - low))))))

    def _note(self, message: Stored) -> None:
        if len(self._probed) >= _MAX_PROBES_KEPT:
            del self._probed[-2::-2]
        insort(self._probed, (self._head_after(message).position, message.sequence))

    async def _get(self, sequence: int) -> Stored:
        if message := await self._streams.get(self.stream, sequence):
            return message
        raise self._damage(f"its message {sequence} is missing")

    def _head_after(self, message: Stored | None) -> Head:
        if message is None:
            return EMPTY
        if (head := head_after(message)) is None:
            raise self._damage(f"its message {message.sequence} was not written by a resolver")
        return head

    def _damage(self, cause: str) -> DamagedLogError:
        return DamagedLogError(
            f"The stream {self.stream} is damaged: {cause}."
            " Restore the world from a backup or an archive with `midgard restore`."
        )


class RecordWriter:
    def __init__(self, log: RecordLog, sequence: int, head: Head) -> None:
        self.head = head
        self._log = log
        self._fence = Fence(log._streams, log._subject, _FENCE, secrets.token_hex(8), sequence)
        self._compressor = zstandard.ZstdCompressor(level=1)

    @property
    def trouble(self) -> str:
        return self._fence.trouble

    async def claim(self) -> None:
        await self._fence.store(b"", self.head, {}, self._stored_as)

    async def append(self, lines: Sequence[bytes]) -> None:
        """Store lines, waiting out any outage. Raises `FencedError` if another writer took over."""
        for run in in_runs(lines, MAX_MESSAGE_BYTES):
            head = Head(self.head.position + len(run), hash_of(run[-1]))
            data = b"\n".join(run)
            starts = range(0, len(data), MAX_MESSAGE_BYTES)
            for part, start in enumerate(starts, 1):
                await self._store(
                    data[start : start + MAX_MESSAGE_BYTES],
                    head if part == len(starts) else self.head,
                    {_PART: f"{part}/{len(starts)}"} if len(starts) > 1 else {},
                )
            self.head = head

    async def _store(self, data: bytes, head: Head, headers: dict[str, str]) -> None:
        if len(data) >= _LEAST_COMPRESSED_BYTES:
            data, headers = self._compressor.compress(data), headers | {_ENCODING: _ZSTD}
        await self._fence.store(data, head, headers, self._stored_as)

    async def _stored_as(self, error: BusError) -> int | None:
        try:
            slot = await self._log._streams.get(self._log.stream, self._fence.sequence + 1)
        except BusError:
            return None
        if slot and writer_of(slot) != self._fence.writer:
            raise FencedError(f"Another writer has taken over {self._log.stream}.")
        if slot is None and isinstance(error, SlotTakenError):
            raise FencedError(f"{self._log.stream} does not end where this writer left it.")
        return slot.sequence if slot else None


def _part_of(message: Stored) -> tuple[int, int]:
    part, _, parts = message.headers.get(_PART, "1/1").partition("/")
    return int(part), int(parts)


def _lines_in(message: Stored, earlier_parts: list[bytes]) -> list[bytes]:
    if _PART not in message.headers:
        return message.data.split(b"\n") if message.data else []
    part, parts = _part_of(message)
    # A first part replaces any parts that a crashed writer left of an unfinished line.
    earlier_parts[part - 1 :] = [message.data]
    return [b"".join(earlier_parts)] if part == parts else []
