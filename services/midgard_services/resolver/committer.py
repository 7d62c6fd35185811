"""Stores the decider's records, and only then sends its replies. Deciding goes on meanwhile."""

import asyncio
from collections.abc import Iterator
from typing import Final

import msgspec

from midgard_contracts.wire import Answers
from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, RecordWriter
from midgard_services.infra.bus.connection import MAX_MESSAGE_BYTES
from midgard_services.resolver.decider import Decider, Outbox
from midgard_services.resolver.retries import Retries

# A write costs the broker as much as several commands do, so while orders are waiting, about 50
# commands share one. A larger batch would leave the other processes idle while it fills.
STEPS_A_WRITE: Final = 144
# A write needs a few turns of the event loop, so deciding yields about twice a millisecond.
STEPS_A_TURN: Final = 12

_encode: Final = msgspec.json.Encoder().encode


class Committer:
    """Group commit: one write is in flight, and all that is decided meanwhile goes in the next."""

    def __init__(
        self, bus: Bus, world: str, decider: Decider, writer: RecordWriter, retries: Retries
    ) -> None:
        self._bus = bus
        self._decider = decider
        self._writer = writer
        self._retries = retries
        self._lag = metrics.Lag(metrics.RESOLVER_LAG_SECONDS.labels(world))
        self._failed = metrics.FAILED_CAUSES.labels(world)
        self._position = metrics.RESOLVER_POSITION.labels(world)
        self._position.set(writer.head.position)
        self._steps = 0
        self._has_work = asyncio.Event()
        self._emptied = asyncio.Event()
        self._done = asyncio.Event()
        self._done.set()

    async def keep(self) -> None:
        """Store and answer until cancelled. Raises `FencedError` if another resolver takes over."""
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            self._emptied.set()
            self._steps = 0
            outbox = self._decider.empty_outbox()
            with self._lag.working_on(outbox.since_us):
                await self._store(outbox)
            await self._answer(outbox)
            if not self._has_work.is_set():
                self._done.set()

    async def attend(self, work: Iterator[None]) -> None:
        """Step through the decider's work, pausing whenever its outbox is full."""
        for _ in work:
            self._steps += 1
            if self._decider.is_full:
                self.hurry()
                self._emptied.clear()
                await self._emptied.wait()
            elif self._steps % STEPS_A_TURN == 0:
                if self._steps >= STEPS_A_WRITE:
                    self.hurry()
                if not self._done.is_set():
                    await asyncio.sleep(0)

    def hurry(self) -> None:
        """Start a write of whatever has been decided, without waiting for a full batch."""
        if self._steps:
            self._has_work.set()
            self._done.clear()

    async def finish(self) -> None:
        """Return once all that has been decided is stored."""
        self.hurry()
        await self._done.wait()

    async def _store(self, outbox: Outbox) -> None:
        await self._writer.append(outbox.lines)
        self._position.set(self._writer.head.position)
        if outbox.failures:
            self._failed.inc(outbox.failures)

    async def _answer(self, outbox: Outbox) -> None:
        for subject, answers in outbox.answers:
            for data in _in_messages(answers):
                await self._bus.reply(subject, data)
        for retry in outbox.retries:
            self._retries.add(retry)


def _in_messages(answers: Answers) -> Iterator[bytes]:
    data, replies = _encode(answers), answers.replies
    if len(data) <= MAX_MESSAGE_BYTES or len(replies) == 1:
        yield data
    else:
        half = len(replies) // 2
        yield from _in_messages(Answers(answers.first, replies[:half], answers.usage))
        yield from _in_messages(Answers(answers.first + half, replies[half:]))
