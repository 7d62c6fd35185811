"""The logs of a world's holds: one JetStream stream, with a subject for each hold.

A message holds whole lines of one hold. A message with no lines is a new host's claim, or records a
change of the `Midgard-Activity` header. `ChainReader(HoldRecord)` verifies and decodes one hold's
lines.

To copy a running world, read the world's own log first. Then filter the holds' lines with
`seen_by`, so that none refers to a world record that the copy lacks.
"""

from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import aclosing
from typing import Final, Literal, NamedTuple

import msgspec

from midgard_contracts.chain import EMPTY, ChainError, ChainReader, Head, Link, hash_of
from midgard_contracts.holds.records import HoldRecord, Seen, hold_of
from midgard_contracts.holds.wire import hold_log_subject
from midgard_services.infra.bus import Bus, BusError, FencedError, Stored
from midgard_services.infra.bus.connection import MAX_MESSAGE_BYTES
from midgard_services.infra.bus.errors import DamagedLogError
from midgard_services.infra.bus.fence import Fence, head_after, in_runs, writer_of

# A busy hold is running, or has a result to send to the world, so it always needs a host. A
# standing hold waits for its owner, and one that is over has ended.
Activity = Literal["busy", "standing", "over"]

_ACTIVITY: Final = "Midgard-Activity"
_FENCE: Final = "Nats-Expected-Last-Subject-Sequence"
_RESTORER: Final = "restore"
_RESTORE_BATCH_BYTES: Final = 16 * 1024 * 1024


class Stretch(NamedTuple):
    """One message of a hold's log. `head` is that log's head after the `lines`, if it has any."""

    sequence: int
    hold: int
    lines: list[bytes]
    head: Head
    writer: str
    activity: str


class _WorldField(msgspec.Struct):
    world: Seen


def seen_by(lines: Iterable[bytes], world_position: int) -> Iterator[bytes]:
    """Keep the hold records that were made when the world was at or before this position."""
    decode = msgspec.json.Decoder(_WorldField).decode
    return (line for line in lines if decode(line).world.position <= world_position)


class HoldLogs:
    def __init__(self, bus: Bus, world: str) -> None:
        self.stream = f"MIDGARD_HOLDS_{world}"
        self._world = world
        self._streams = bus.streams

    async def create(self) -> None:
        await self._streams.create(self.stream, hold_log_subject(self._world, "*"), "holds")

    async def last(self, hold: int | Literal["*"] = "*") -> Stretch | None:
        """The last message of one hold, or of any."""
        message = await self._streams.last(self.stream, hold_log_subject(self._world, hold))
        return self._stretch(message) if message else None

    async def read(self, hold: int) -> AsyncGenerator[list[bytes], None]:
        async with aclosing(self._read_to_end(hold)) as batches:
            async for stretches in batches:
                yield [line for stretch in stretches for line in stretch.lines]

    def read_all(self) -> AsyncGenerator[list[Stretch], None]:
        return self._read_to_end("*")

    async def follow(self, after: int = 0) -> AsyncGenerator[list[Stretch], None]:
        """Every hold's messages after a sequence, without end. An empty list means caught up."""
        await self.create()
        async with aclosing(self._streams.read(self.stream, after)) as batches:
            async for batch in batches:
                yield [self._stretch(message) for message in batch]

    async def claim(self, hold: int, writer: str, last: Stretch | None) -> "HoldWriter":
        """Take over a log that ends with `last`. Raises `FencedError` if it has grown."""
        claimed = HoldWriter(self, hold, writer, last)
        await claimed.append((), claimed.activity)
        return claimed

    async def restore(self, lines: Iterable[bytes]) -> None:
        """Verify and store archived lines of any holds. It is safe to repeat if interrupted."""
        await self.create()
        chains: dict[int, ChainReader[HoldRecord]] = {}
        gathered: dict[int, list[tuple[int, bytes]]] = {}
        size = 0
        for line in lines:
            link = msgspec.json.decode(line, type=Link)
            if (hold := hold_of(link.log)) is None:
                raise ChainError(link.position, "expected a record of a hold")
            if hold not in chains:
                chains[hold] = ChainReader(HoldRecord)
            gathered.setdefault(hold, []).append((chains[hold].read(line).position, line))
            size += len(line)
            if size >= _RESTORE_BATCH_BYTES:
                await self._restore(gathered)
                gathered, size = {}, 0
        await self._restore(gathered)

    async def _restore(self, gathered: dict[int, list[tuple[int, bytes]]]) -> None:
        for hold, lines in gathered.items():
            writer = HoldWriter(self, hold, _RESTORER, await self.last(hold))
            stored = writer.head
            if any(at == stored.position and hash_of(line) != stored.hash for at, line in lines):
                raise DamagedLogError(f"The stream {self.stream} holds another log of hold {hold}.")
            if fresh := [line for at, line in lines if at > stored.position]:
                # The restored world may lack some of this hold's results. Marking the hold busy
                # makes a host load it and send them again.
                await writer.append(fresh, "busy")

    async def _read_to_end(self, hold: int | Literal["*"]) -> AsyncGenerator[list[Stretch], None]:
        if (last := await self.last(hold)) is None:
            return
        subject = None if hold == "*" else hold_log_subject(self._world, hold)
        async with aclosing(self._streams.read(self.stream, 0, subject)) as batches:
            async for batch in batches:
                yield [self._stretch(each) for each in batch if each.sequence <= last.sequence]
                if batch and batch[-1].sequence >= last.sequence:
                    return

    def _stretch(self, message: Stored) -> Stretch:
        head, hold = head_after(message), message.subject.rpartition(".")[2]
        if head is None or not (hold.isascii() and hold.isdecimal()):
            raise DamagedLogError(
                f"The message {message.sequence} of {self.stream} was not written by a holds"
                " service. Restore the world from a backup or an archive with `midgard restore`."
            )
        return Stretch(
            message.sequence,
            int(hold),
            message.data.split(b"\n") if message.data else [],
            head,
            writer_of(message),
            message.headers.get(_ACTIVITY, "busy"),
        )


class HoldWriter:
    def __init__(self, logs: HoldLogs, hold: int, name: str, last: Stretch | None) -> None:
        self.head = last.head if last else EMPTY
        self.activity = last.activity if last else "busy"
        self._logs = logs
        self._hold = hold
        subject = hold_log_subject(logs._world, hold)
        self._fence = Fence(logs._streams, subject, _FENCE, name, last.sequence if last else 0)

    async def append(self, lines: Sequence[bytes], activity: str) -> None:
        """Store lines, retrying for as long as the broker is unavailable.

        After a `FencedError`, the lines may or may not have been stored.
        """
        for run in in_runs(lines, MAX_MESSAGE_BYTES) if lines else [lines]:
            if len(data := b"\n".join(run)) > MAX_MESSAGE_BYTES:
                raise ValueError(f"a hold's record of {len(data)} bytes does not fit a message")
            if run:
                self.head = Head(self.head.position + len(run), hash_of(run[-1]))
            self.activity = activity
            await self._fence.store(data, self.head, {_ACTIVITY: activity}, self._stored_as)

    async def _stored_as(self, _: BusError) -> int | None:
        try:
            last = await self._logs.last(self._hold)
        except BusError as error:
            if not error.passes:
                raise
            return None
        if last is None or last.sequence <= self._fence.sequence:
            return None
        if (last.writer, last.head) != (self._fence.writer, self.head):
            raise FencedError(f"Another host has taken over hold {self._hold}.")
        return last.sequence
