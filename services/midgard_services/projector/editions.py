"""Makes editions, which are read-only copies of the projection for analysts to query.

No other process can open a DuckDB file while the projector writes to it, so queries run on a copy.
A new edition is made when a query needs a fresher one, and unused files are deleted.
"""

import asyncio
import math
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Final

import duckdb
import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.analysis import Found, LookUp
from midgard_contracts.errors import ProblemError
from midgard_contracts.state.world import World
from midgard_projections.analysis import segments
from midgard_projections.analysis.edition import Edition, Segment
from midgard_projections.analysis.holds import HoldSummaries
from midgard_projections.analysis.present import Present, present_of, write_present
from midgard_projections.store.database import DatabaseUnfitError
from midgard_projections.views.mentions import look_up
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.nats_server.files import write_private
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import Store

MIN_POSITION_WAIT_S: Final = 5.0
_LATEST_FILE: Final = "latest.json"


class Editions:
    """The editions of one projection.

    `time_of` gives the game time up to which an edition accrues stock. If `hold_logs` is given, the
    summaries in `holds` are brought up to date from it before each edition.
    """

    def __init__(
        self,
        follower: Follower,
        store: Store,
        time_of: Callable[[World], int],
        hold_logs: HoldLogs | None = None,
        name: str = "",
    ) -> None:
        self.folder = store.editions
        self._name = name
        self.holds = HoldSummaries()
        self._follower = follower
        self._store = store
        self._time_of = time_of
        self._hold_logs = hold_logs
        self._hold_sequence = 0
        self._latest = self._load_latest()
        self._taken_at = -math.inf
        self._reflects: tuple[int, int, int] | None = None
        self._lent: list[Edition] = []
        self._making: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()

    @asynccontextmanager
    async def lend(
        self, min_position: int, max_age_s: float, max_wait_s: float | None
    ) -> AsyncIterator[Edition]:
        """Lend an edition, whose files are not deleted during the block.

        If none is ready within `max_wait_s`, the request is refused, but the edition is still made,
        so that a retry finds it.
        """
        oldest = time.monotonic() - max_age_s
        await self._reach(min_position)
        try:
            async with asyncio.timeout(max_wait_s):
                while not (
                    (edition := self._latest)
                    and edition.position >= min_position
                    and self._taken_at >= oldest
                ):
                    await asyncio.shield(self._start_making())
        except TimeoutError:
            detail = "History is still being copied for analysts. Ask again shortly."
            raise ProblemError("unavailable", detail, 1) from None
        self._lent.append(edition)
        try:
            yield edition
        finally:
            self._lent.remove(edition)

    @asynccontextmanager
    async def forgetting(self) -> AsyncIterator[None]:
        """Discard the latest edition, and make no other until the block ends.

        Later editions share no file with earlier ones.
        """
        async with self._writing:
            self._forget()
            yield

    async def look_up(self, request: LookUp) -> Found:
        """The index needs no edition, since it lies in the projection's own file."""
        await self._reach(request.min_position)
        await self._follower.reach_rows(request.min_position)
        return await self._store.read(partial(look_up, request=request), "whole")

    async def aclose(self) -> None:
        if self._making:
            self._making.cancel()
            await asyncio.wait([self._making])

    async def _reach(self, position: int) -> None:
        folded = self._follower.folded
        try:
            async with asyncio.timeout(MIN_POSITION_WAIT_S):
                await folded.reach(position)
        except TimeoutError:
            detail = (
                f"After {MIN_POSITION_WAIT_S:g} s the projection is at position {folded.position},"
                f" short of `min_position` {position}. Ask again shortly."
            )
            raise ProblemError("unavailable", detail, 1) from None

    def _start_making(self) -> asyncio.Task[None]:
        if self._making is None or self._making.done():
            self._making = asyncio.create_task(self._make())
            # Fetch any exception, so that asyncio does not report it as unhandled. Requests that
            # still wait get it too, and the next request tries again.
            self._making.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._making

    async def _make(self) -> None:
        async with self._writing:
            await self._follow_holds()
            taken_at, world = time.monotonic(), self._follower.projection.world
            as_of_ms = self._time_of(world)
            reflects = world.position, as_of_ms, self._hold_sequence
            if reflects != self._reflects:
                present = present_of(self._name, world, self.holds, as_of_ms)
                await self._follower.reach_rows(present.position)
                if (edition := await self._write_or_mend(present)) is None:
                    return
                self._latest = edition
            self._taken_at, self._reflects = taken_at, reflects

    async def _write_or_mend(self, present: Present) -> Edition | None:
        with suppress(duckdb.Error):
            return await self._store.copy_out(partial(self._write, present))
        # One of the small segments may be missing or damaged, and those can be copied again.
        self._forget()
        try:
            return await self._store.copy_out(partial(self._write, present))
        except duckdb.IOException as error:
            raise DatabaseUnfitError(f"a sealed segment cannot be read: {error}") from None

    def _write(self, present: Present, projection: DuckDBPyConnection) -> Edition | None:
        """None if a segment has meanwhile been sealed beyond `present`. It runs in a thread."""
        erased, latest = segments.last_erasure(projection), self._latest
        sealed = segments.sealed_segments(projection, self.folder, erased)
        if (first := sealed[-1].last + 1 if sealed else 1) > present.position + 1:
            return None
        self._delete_unused(sealed)
        fits = latest and latest.erased == erased and latest.position <= present.position
        have = [each for each in latest.segments if each.first >= first] if latest and fits else []
        have = have if have and have[0].first == first else []
        planned = segments.plan_segments(have, first, present.position)
        for segment in planned:
            if segment not in have:
                segments.write_segment(projection, self.folder, segment)
        file = f"present-{present.position}-{secrets.token_hex(4)}.duckdb"
        edition = Edition(
            present.epoch, present.position, present.as_of_ms, erased, file, (*sealed, *planned)
        )
        write_present(self.folder, edition, present)
        write_private(self.folder / _LATEST_FILE, msgspec.json.encode(edition))
        return edition

    async def _follow_holds(self) -> None:
        logs = self._hold_logs
        if not (logs and (last := await logs.last()) and last.sequence > self._hold_sequence):
            return
        async with aclosing(logs.follow(self._hold_sequence)) as batches:
            async for stretches in batches:
                for stretch in stretches:
                    self.holds.note(stretch.lines)
                    self._hold_sequence = stretch.sequence
                    await asyncio.sleep(0)
                if self._hold_sequence >= last.sequence:
                    return

    def _forget(self) -> None:
        self._latest = self._reflects = None
        (self.folder / _LATEST_FILE).unlink(missing_ok=True)

    def _delete_unused(self, sealed: list[Segment]) -> None:
        in_use = [edition.files for edition in (self._latest, *self._lent) if edition]
        in_use.append({segment.file for segment in sealed})
        for path in self.folder.iterdir():
            if path.name != _LATEST_FILE and not any(path.name in files for files in in_use):
                path.unlink()

    def _load_latest(self) -> Edition | None:
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode((self.folder / _LATEST_FILE).read_bytes(), type=Edition)
        return None
