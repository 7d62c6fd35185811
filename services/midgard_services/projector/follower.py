"""Follows the log: one task folds records into the state, and another commits rows to DuckDB."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing, suppress
from typing import Final

from midgard_contracts.state.snapshot import encode_snapshot
from midgard_projections.store.projection import Projection
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.snapshots import SnapshotSchedule
from midgard_services.projector.progress import Progress
from midgard_services.projector.store import Store

# A commit costs as much as writing hundreds of records, so rows are committed only this often while
# nobody reads them.
COMMIT_EVERY_S: Final = 1.0
# A read that finds the rows older than this makes the projector commit at once.
FRESH_S: Final = 0.1
_LINES_PER_TURN: Final = 16
_BYTES_PER_TURN: Final = 256 * 1024


class Follower:
    def __init__(self, store: Store, projection: Projection, written: int) -> None:
        self.projection = projection
        self.folded = Progress(projection.position)
        self.committed = Progress(written)
        self._store = store
        self._now = asyncio.get_running_loop().time
        self._taken = written
        self._taken_at = self._now()
        self._schedule = SnapshotSchedule(projection.position)
        self._changed = asyncio.Event()
        self._reader_waits = asyncio.Event()
        self._folding = asyncio.Lock()
        self._committing = asyncio.Lock()

    async def fold(self, log: RecordLog, pass_on: Callable[[int, list[bytes]], None]) -> None:
        """`pass_on` gets the lines that have been folded, with the position that they follow."""
        async with aclosing(log.follow(self.projection.position)) as batches:
            async for lines in batches:
                for turn in _turns(lines):
                    async with self._folding:
                        projection = self.projection
                        projection.fold(turn)
                    pass_on(projection.position - len(turn), turn)
                    self.folded.advance(projection.position)
                    if projection.backlog:
                        self._changed.set()
                    if projection.is_full:
                        await self.reach_rows(projection.position)
                    # Yield, so that views are still answered during a long catch-up.
                    await asyncio.sleep(0)

    async def commit(self) -> None:
        """Commit changes, pausing `COMMIT_EVERY_S` between commits unless a reader is waiting."""
        while True:
            await self._changed.wait()
            async with self._committing:
                self._changed.clear()
                self._reader_waits.clear()
                await self._commit_backlog()
            with suppress(TimeoutError):
                async with asyncio.timeout(COMMIT_EVERY_S):
                    await self._reader_waits.wait()

    def fresh_position(self) -> int:
        """The position that the rows must reach before a read that starts now may use them."""
        return self._taken if self._now() < self._taken_at + FRESH_S else self.folded.position

    async def reach_rows(self, position: int) -> None:
        await self.folded.reach(position)
        if position > self._taken:
            self._reader_waits.set()
        await self.committed.reach(position)

    async def catch_up(self, log: RecordLog, position: int) -> None:
        """Fold and commit up to a position, for callers that do not run `fold` and `commit`."""
        if self.projection.position < position:
            async with aclosing(log.read(self.projection.position)) as batches:
                async for lines in batches:
                    await self.fold_lines(lines[: position - self.projection.position])
                    if self.projection.position >= position:
                        break
        await self.flush()

    async def fold_lines(self, lines: Iterable[bytes]) -> None:
        """Fold lines from any source. Call `flush` afterwards to commit the last of their rows."""
        for turn in _turns(lines):
            self.projection.fold(turn)
            if self.projection.is_full:
                await self.flush()
            await asyncio.sleep(0)

    async def flush(self) -> None:
        self.folded.advance(self.projection.position)
        await self._commit_backlog()

    async def replace_with(self, log: RecordLog, successor: "Follower") -> None:
        """Bring a rebuilt follower up to this one's position, and take over its state and rows."""
        async with self._folding, self._committing:
            await successor.catch_up(log, self.projection.position)
            await self._store.adopt(successor._store)
            self.projection = successor.projection
            self._taken = self.projection.position
            self._schedule = SnapshotSchedule(self._taken)
            self.committed.advance(self._taken)
            await self._store.save_snapshot(encode_snapshot(self.projection.world))

    async def _commit_backlog(self) -> None:
        if self.projection.backlog:
            self._taken, self._taken_at = self.projection.position, self._now()
            changes, state = self.projection.take(), self._snapshot_if_due()
            await self._store.commit(changes)
            self.committed.advance(changes.head.position)
            if state:
                await self._store.save_snapshot(state)

    def _snapshot_if_due(self) -> bytes | None:
        world = self.projection.world
        return encode_snapshot(world) if self._schedule.advance(world) else None


def _turns(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    """As many lines as may be folded while views wait."""
    turn: list[bytes] = []
    size = 0
    for line in lines:
        turn.append(line)
        size += len(line)
        if len(turn) >= _LINES_PER_TURN or size >= _BYTES_PER_TURN:
            yield turn
            turn, size = [], 0
    if turn:
        yield turn
