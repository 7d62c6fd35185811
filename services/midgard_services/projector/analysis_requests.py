"""Answers analysts' requests on the bus: SQL, downloads of the data, and rebuilds."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import aclosing, asynccontextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, assert_never

import msgspec
import structlog

from midgard_contracts import analysis
from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.state.world import World
from midgard_contracts.views import View
from midgard_contracts.wire import Reply
from midgard_projections.store.database import DatabaseUnfitError, copy_tables
from midgard_projections.views.world import view_time
from midgard_services.infra.analysts import MAX_WAIT_S
from midgard_services.infra.bus import Bus, RecordLog
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.projector.analyst import LocalAnalyst
from midgard_services.projector.downloads import MAX_DOWNLOADS, Downloads
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.rebuilding import rebuild
from midgard_services.projector.store import Store

_DRAFT_PREFIX: Final = "draft-"

_decode_request: Final = msgspec.json.Decoder(analysis.AnyRequest).decode

logger = structlog.get_logger()


class AnalysisRequests:
    def __init__(
        self,
        analyst: LocalAnalyst,
        downloads: Downloads,
        follower: Follower,
        store: Store,
        rebuild: Callable[[], Coroutine[None, None, View]],
    ) -> None:
        self._analyst = analyst
        self._downloads = downloads
        self._follower = follower
        self._store = store
        self._rebuild = rebuild
        self._rebuilding: asyncio.Task[View] | None = None
        self._rebuild_id = ""
        self._damage: asyncio.Future[DatabaseUnfitError] = (
            asyncio.get_running_loop().create_future()
        )

    async def raise_on_damage(self) -> None:
        raise await self._damage

    async def answer(self, data: bytes) -> bytes:
        try:
            body = await self._body(_request_from(data))
            return msgspec.json.encode(Reply(int(HTTPStatus.OK), msgspec.Raw(body)))
        except ProblemError as error:
            return _refusal(error.problem)
        except DatabaseUnfitError as error:
            if not self._damage.done():
                self._damage.set_result(error)
            return _refusal(problem("unavailable", "The projection is being rebuilt.", 1))
        except Exception:
            logger.exception("analysis_failed")
            return _refusal(problem("failed", "The request failed. The server's log says why."))

    async def aclose(self) -> None:
        self._downloads.close()
        if self._rebuilding:
            self._rebuilding.cancel()
            await asyncio.wait([self._rebuilding])

    async def _body(self, request: analysis.AnyRequest) -> bytes:
        match request:
            case analysis.RunSql():
                return await self._analyst.run_sql(request)
            case analysis.TakeSnapshot():
                write = partial(self._analyst.write_snapshot, request.snapshot)
                return msgspec.json.encode(await self._offer(write))
            case analysis.TakeRows():
                await self._commit_rows(request.min_position)
                return msgspec.json.encode(await self._offer(self._write_rows))
            case analysis.LookUp():
                return msgspec.json.encode(await self._analyst.look_up(request))
            case analysis.Rebuild():
                return msgspec.json.encode(await self._rebuilt(request.id))
            case _:
                assert_never(request)

    async def _offer(self, write: Callable[[Path], Awaitable[View]]) -> analysis.Download:
        if self._downloads.is_full:
            detail = f"{MAX_DOWNLOADS} snapshots are being downloaded. Ask again shortly."
            raise ProblemError("unavailable", detail, 1)
        with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=self._store.folder) as drafts:
            path = Path(drafts) / "snapshot"
            view = await write(path)
            subject, size = await self._downloads.offer(path), path.stat().st_size
        return analysis.Download(view.epoch, view.position, view.as_of_ms, subject, size)

    async def _commit_rows(self, min_position: int) -> None:
        follower = self._follower
        try:
            async with asyncio.timeout(MAX_WAIT_S):
                await follower.reach_rows(max(min_position, follower.folded.position))
        except TimeoutError:
            detail = f"The rows are still at position {follower.committed.position}."
            raise ProblemError("unavailable", f"{detail} Ask again shortly.", 1) from None

    async def _write_rows(self, path: Path) -> View:
        return View(*await self._store.copy_out(partial(copy_tables, path=path)))

    async def _rebuilt(self, rebuild_id: str) -> View:
        task = self._rebuilding
        if task is None or (task.done() and rebuild_id != self._rebuild_id):
            task = self._rebuilding = asyncio.create_task(self._rebuild())
        self._rebuild_id = rebuild_id
        await asyncio.wait([task], timeout=MAX_WAIT_S)
        if not task.done():
            raise ProblemError("unavailable", "The new projection is still being built.", 0)
        return task.result()


@asynccontextmanager
async def open_analysis_requests(
    bus: Bus, world: str, follower: Follower, store: Store
) -> AsyncIterator[AnalysisRequests]:
    for drafts in store.folder.glob(f"{_DRAFT_PREFIX}*"):
        shutil.rmtree(drafts, ignore_errors=True)
    async with aclosing(
        Editions(follower, store, _time_now, HoldLogs(bus, world), world)
    ) as editions:
        requests = AnalysisRequests(
            LocalAnalyst(editions, MAX_WAIT_S),
            Downloads(bus, analysis.analysis_subject(world)),
            follower,
            store,
            partial(rebuild, RecordLog(bus, world), follower, store, editions),
        )
        async with aclosing(requests):
            yield requests


def _time_now(world: World) -> int:
    return view_time(world, system_wall_us())


def _request_from(data: bytes) -> analysis.AnyRequest:
    try:
        request: analysis.AnyRequest = _decode_request(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProblemError("invalid_request", f"This is not a request: {error}.") from None
    return request


def _refusal(why: Problem) -> bytes:
    return msgspec.json.encode(Reply(why.status, msgspec.Raw(msgspec.json.encode(why))))
