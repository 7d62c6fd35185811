"""Keeps the state and the rows up with the log: one task folds, and another commits."""

import asyncio
from contextlib import aclosing, suppress
from typing import Final

from midgard_contracts.state.snapshot import encode_snapshot
from midgard_projections.projection import FULL_BACKLOG, Projection
from midgard_services.bus import RecordLog
from midgard_services.projector.cache import Cache
from midgard_services.projector.progress import Progress

COMMIT_EVERY_S: Final = 0.1
# A snapshot costs in step with the state's size, so its interval grows too: each record then pays
# the same share in a world of any size.
SNAPSHOT_EVERY_RECORDS: Final = 5_000
SNAPSHOT_RECORDS_PER_ENTITY: Final = 2
_LINES_PER_TURN: Final = 256


class Follower:
    def __init__(self, cache: Cache, projection: Projection, written: int) -> None:
        self.projection = projection
        self.folded = Progress(projection.position)
        self.committed = Progress(written)
        self._cache = cache
        self._taken = written
        self._snapshot_position = projection.position
        self._changed = asyncio.Event()
        self._hurried = asyncio.Event()

    async def fold(self, log: RecordLog) -> None:
        projection = self.projection
        async with aclosing(log.follow(projection.position)) as batches:
            async for lines in batches:
                for start in range(0, len(lines), _LINES_PER_TURN):
                    projection.fold(lines[start : start + _LINES_PER_TURN])
                    self.folded.advance(projection.position)
                    if projection.backlog:
                        self._changed.set()
                    if projection.backlog >= FULL_BACKLOG:
                        await self.reach_rows(projection.position)
                    # Views are answered between turns, however long the catching up.
                    await asyncio.sleep(0)

    async def commit(self) -> None:
        """Commit the first change at once, and then rest, unless somebody waits for the rows."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            self._hurried.clear()
            self._taken = self.projection.position
            changes, state = self.projection.take(), self._snapshot_if_due()
            await self._cache.commit(changes)
            self.committed.advance(changes.head.position)
            if state:
                await self._cache.save_snapshot(state)
            with suppress(TimeoutError):
                async with asyncio.timeout(COMMIT_EVERY_S):
                    await self._hurried.wait()

    async def reach_rows(self, position: int) -> None:
        await self.folded.reach(position)
        if position > self._taken:
            self._hurried.set()
        await self.committed.reach(position)

    def _snapshot_if_due(self) -> bytes | None:
        world = self.projection.world
        entities = len(world.sites) + len(world.players) + len(world.marches) + len(world.batches)
        interval = max(SNAPSHOT_EVERY_RECORDS, SNAPSHOT_RECORDS_PER_ENTITY * entities)
        if world.position - self._snapshot_position < interval:
            return None
        self._snapshot_position = world.position
        return encode_snapshot(world)
