"""Runs analysts' queries and exports, a few at a time, each on a recent enough edition."""

import asyncio
from pathlib import Path
from typing import Final

import structlog

from midgard_contracts.analysis import (
    MAX_TIMEOUT_S,
    Found,
    Limits,
    LookUp,
    RunSql,
    SnapshotQuery,
    SqlQuery,
)
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import View
from midgard_projections.analysis.edition import Edition
from midgard_projections.analysis.jobs import Job, WriteSnapshot
from midgard_projections.store.database import DatabaseUnfitError
from midgard_services.projector.editions import Editions
from midgard_services.projector.sandbox import EditionDamagedError, run_job

MAX_RUNNING: Final = 2
MAX_WAITING: Final = 32

_SNAPSHOT_LIMITS: Final = Limits(timeout_s=MAX_TIMEOUT_S, memory_mib=2_048)

logger = structlog.get_logger()


class LocalAnalyst:
    """A job waits up to `max_wait_s` for its turn, and as long again for its edition."""

    def __init__(self, editions: Editions, max_wait_s: float | None = None) -> None:
        self._editions = editions
        self._max_wait_s = max_wait_s
        self._turns = asyncio.Semaphore(MAX_RUNNING)
        self._waiting = 0

    async def run_sql(self, request: RunSql) -> bytes:
        _, answer = await self._do(request, request.sql)
        return answer

    async def write_snapshot(self, query: SnapshotQuery, path: Path) -> View:
        task = WriteSnapshot(query.format, str(path), _SNAPSHOT_LIMITS, query.after)
        edition, _ = await self._do(task, query)
        return View(edition.epoch, edition.position, edition.as_of_ms)

    async def look_up(self, request: LookUp) -> Found:
        return await self._editions.look_up(request)

    async def _do(
        self, task: RunSql | WriteSnapshot, query: SqlQuery | SnapshotQuery
    ) -> tuple[Edition, bytes]:
        await self._take_turn()
        try:
            return await self._attempt(task, query)
        except EditionDamagedError as error:
            logger.warning("edition_discarded", cause=str(error))
            async with self._editions.forgetting():
                if isinstance(task, WriteSnapshot):
                    await asyncio.to_thread(Path(task.path).unlink, missing_ok=True)
            try:
                return await self._attempt(task, query)
            except EditionDamagedError as again:
                raise DatabaseUnfitError(f"a sealed segment is damaged: {again}") from None
        finally:
            self._turns.release()

    async def _attempt(
        self, task: RunSql | WriteSnapshot, query: SqlQuery | SnapshotQuery
    ) -> tuple[Edition, bytes]:
        editions = self._editions
        async with editions.lend(query.min_position, query.max_age_s, self._max_wait_s) as edition:
            return edition, await run_job(Job(str(editions.folder), edition, task))

    async def _take_turn(self) -> None:
        self._waiting += 1
        try:
            async with asyncio.timeout(0 if self._waiting > MAX_WAITING else self._max_wait_s):
                await self._turns.acquire()
        except TimeoutError:
            detail = f"{MAX_RUNNING} queries run at once, and others are ahead. Ask again shortly."
            raise ProblemError("unavailable", detail, 1) from None
        finally:
            self._waiting -= 1
