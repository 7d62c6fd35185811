"""Keeps what DuckDB answered until its rows change, so that most reads never wait for DuckDB."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import Any, Final, Generic, NamedTuple, TypeVar

from midgard_contracts.errors import ProblemError
from midgard_projections.views.reading import Stamp
from midgard_services.projector.follower import Follower

T = TypeVar("T")

MAX_ENTRIES: Final = 256
# An answer that was read within WARM_S is read again from DuckDB as soon as it is outdated.
WARM_S: Final = 5.0
MAX_WARM: Final = 16
REFRESH_EVERY_S: Final = 0.1
ROWS_WAIT_S: Final = 5.0


class Answer(NamedTuple, Generic[T]):
    stamp: Stamp
    value: T


class Source(NamedTuple, Generic[T]):
    """`load` is given the answer that it replaces. `changed_at` gives the position at which the
    rows last changed. An outdated answer is still given for `stale_s`."""

    load: Callable[[Answer[T] | None], Awaitable[Answer[T]]]
    changed_at: Callable[[], int]
    stale_s: float
    keeps_warm: bool = False


@dataclass
class _Entry:
    source: Source[Any]
    answer: Answer[Any] | None = None
    # The last time at which the answer was known to be that of the newest record.
    current_at: float = 0.0
    read_at: float = 0.0
    loading: asyncio.Task[None] | None = None

    @property
    def is_current(self) -> bool:
        return self.answer is not None and self.answer.stamp[1] >= self.source.changed_at()


class ViewCache:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._entries: dict[Hashable, _Entry] = {}
        self._now = asyncio.get_running_loop().time
        self._was_read = asyncio.Event()

    async def get(self, key: Hashable, source: Source[T], min_position: int) -> Answer[T]:
        """The fold must have reached `min_position`."""
        # Moved to the end, so that the one that was read longest ago comes first.
        entry = self._entries.pop(key) if key in self._entries else _Entry(source)
        self._entries[key] = entry
        if len(self._entries) > MAX_ENTRIES:
            del self._entries[next(iter(self._entries))]
        entry.read_at = asked_at = self._now()
        self._was_read.set()
        while not entry.is_current:
            answer, oldest = entry.answer, asked_at - source.stale_s
            if answer and answer.stamp[1] >= min_position and entry.current_at >= oldest:
                return answer
            await asyncio.shield(self._load(entry))
        assert entry.answer
        entry.current_at, world = self._now(), self._follower.projection.world
        return Answer((world.epoch, world.position, world.now_ms), entry.answer.value)

    async def keep_warm(self) -> None:
        due_at = self._now()
        while True:
            await self._was_read.wait()
            # Counted from start to start, so that a slow refresh does not age an answer twice.
            await asyncio.sleep(due_at - self._now())
            due_at = self._now() + REFRESH_EVERY_S
            since = self._now() - WARM_S
            warm = [e for e in self._entries.values() if e.source.keeps_warm and e.read_at > since]
            if not warm:
                self._was_read.clear()
            loads = []
            for entry in warm[-MAX_WARM:]:
                if entry.is_current:
                    entry.current_at = self._now()
                elif entry.answer:
                    loads.append(self._load(entry))
            if loads:
                await asyncio.wait(loads)

    def _load(self, entry: _Entry) -> asyncio.Task[None]:
        if entry.loading is None or entry.loading.done():
            entry.loading = asyncio.create_task(self._read_rows(entry))
            # A reader that waits gets the error. With none, the next read tries again.
            entry.loading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return entry.loading

    async def _read_rows(self, entry: _Entry) -> None:
        began_at = self._now()
        wanted = max(entry.source.changed_at(), 1)
        try:
            async with asyncio.timeout(ROWS_WAIT_S):
                await self._follower.reach_rows(wanted)
        except TimeoutError:
            raise ProblemError(
                "unavailable", "The views are behind. Ask again shortly.", 1
            ) from None
        entry.answer, entry.current_at = await entry.source.load(entry.answer), began_at
