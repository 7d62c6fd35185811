"""Follows one world's record log once, for all of its streams.

A record costs work only for the players in its audience, and a frame that many see is encoded once.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from itertools import compress
from typing import Final

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.alliances import MemberLeft
from midgard_contracts.records import Record
from midgard_contracts.visibility import PUBLIC, Viewer, visible_events
from midgard_services.gateway.pacing import Pacer
from midgard_services.gateway.stream.catching_up import missed_frames
from midgard_services.gateway.stream.frames import (
    chat_frame,
    decode_record,
    heartbeat_frame,
    history_changed,
    record_frame,
    subscribed_frame,
)
from midgard_services.gateway.stream.reader import Reader
from midgard_services.gateway.stream.subscription import EVERYTHING, Subscription, players_concerned
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.chat import Said

# A public frame costs a write to every stream. Those that come in the rest after one go out
# together, or sooner with a frame of the reader's own.
BROADCAST_REST_S_PER_VIEWER: Final = 100e-6
_OPERATOR: Final = Viewer(operator=True)
_RECORDS_A_TURN: Final = 100


class Hub:
    """Its readers have been offered everything up to `position`."""

    def __init__(self, log: RecordLog, epoch: int, position: int) -> None:
        self.epoch = epoch
        self.position = position
        self._log = log
        self._readers: dict[Viewer, set[Reader]] = {}
        # The position at which each player last left an alliance.
        self._left_at: dict[int, int] = {}
        self._broadcasting: asyncio.TimerHandle | None = None
        self._rests_until = 0.0

    def add(self, reader: Reader) -> None:
        self._readers.setdefault(reader.identity.viewer, set()).add(reader)

    def remove(self, reader: Reader) -> None:
        viewer = reader.identity.viewer
        self._readers[viewer].remove(reader)
        if not self._readers[viewer]:
            del self._readers[viewer]

    def readers(self) -> Iterator[Reader]:
        for readers in self._readers.values():
            yield from readers

    def beat(self) -> None:
        frame = heartbeat_frame(self.epoch, self.position)
        for reader in self.readers():
            # It stands for the gap before the next record, so a reader that is further on skips it.
            reader.offer(self.position + 1, frame)

    def resubscribe(self, reader: Reader, subscription: Subscription) -> None:
        reader.subscription = subscription
        position = max(self.position, reader.first - 1)
        reader.offer(position + 1, subscribed_frame(self.epoch, position))

    async def follow(self) -> None:
        async with aclosing(_records(self._log.follow(self.position))) as records:
            async for record in records:
                if record.epoch > self.epoch:
                    raise history_changed()
                self._deliver(record)
                self.position = record.position

    async def relay(self, chat: AsyncGenerator[Said]) -> None:
        """Pass on what is said, but not to a member who left while it was on its way."""
        async with aclosing(chat):
            async for said in chat:
                for member in said.audience.members:
                    if self._left_at.get(member, 0) <= said.audience.position:
                        for reader in self._readers.get(Viewer(member), ()):
                            position = max(self.position, reader.first - 1)
                            reader.offer(position + 1, chat_frame(said, self.epoch, position))

    async def missed(
        self, reader: Reader, until: int, pacer: Pacer, client: str | None
    ) -> AsyncGenerator[bytes]:
        """The frames up to `until`, the hub's position when the reader was added."""
        if until >= reader.first:
            missed = missed_frames(self._log, reader, until, self.epoch, pacer, client)
            async with aclosing(missed):
                async for frames in missed:
                    yield frames
        yield heartbeat_frame(self.epoch, max(until, reader.first - 1))

    def _deliver(self, record: Record) -> None:
        for event in record.events:
            if type(event) is MemberLeft:
                self._left_at[event.player] = record.position
        insiders = {_OPERATOR, *map(Viewer, players_concerned(record))}
        for viewer in insiders:
            if readers := self._readers.get(viewer):
                frame = record_frame(record, visible_events(record.events, viewer), self.epoch)
                for reader in readers if frame else ():
                    reader.offer(record.position, frame)
        if public := visible_events(record.events, PUBLIC):
            self._keep_for_outsiders(record, public, insiders)
            self._broadcast_soon()

    def _keep_for_outsiders(
        self, record: Record, public: list[AnyEvent], insiders: set[Viewer]
    ) -> None:
        whole = (True,) * len(public)
        frames: dict[tuple[bool, ...], bytes] = {}
        for viewer, readers in self._readers.items():
            for reader in () if viewer in insiders else readers:
                choice = reader.subscription
                wanted = whole if choice == EVERYTHING else tuple(map(choice.wants, public))
                if (frame := frames.get(wanted)) is None:
                    events = list(compress(public, wanted))
                    frame = frames[wanted] = record_frame(record, events, self.epoch)
                if frame:
                    reader.keep(record.position, frame)

    def _broadcast_soon(self) -> None:
        if self._broadcasting is None:
            self._broadcasting = asyncio.get_running_loop().call_at(
                self._rests_until, self._broadcast
            )

    def _broadcast(self) -> None:
        for reader in self.readers():
            reader.wake()
        rest_s = BROADCAST_REST_S_PER_VIEWER * len(self._readers)
        self._broadcasting, self._rests_until = None, asyncio.get_running_loop().time() + rest_s


async def _records(batches: AsyncGenerator[list[bytes]]) -> AsyncGenerator[Record]:
    async with aclosing(batches):
        async for lines in batches:
            for count, line in enumerate(lines, start=1):
                yield decode_record(line)
                if count % _RECORDS_A_TURN == 0:
                    await asyncio.sleep(0)  # a long batch must not starve requests and sockets
