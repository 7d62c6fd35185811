"""Asks a world's projector for what analysts want, from any machine."""

import asyncio
from collections.abc import AsyncGenerator
from http import HTTPStatus
from pathlib import Path
from typing import Final, Protocol

import msgspec

from midgard_contracts import analysis
from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.views import View
from midgard_contracts.wire import Reply
from midgard_services.infra.bus import Bus, BusError

# How long the projector lets a request wait for any one thing, before it says to ask again.
MAX_WAIT_S: Final = 20
_BEFORE_JOB_S: Final = 4 * MAX_WAIT_S


class Analyst(Protocol):
    """Each method may raise `ProblemError`."""

    async def run_sql(self, request: analysis.RunSql) -> bytes:
        """An `SqlAnswer`, as JSON."""

    async def write_snapshot(self, query: analysis.SnapshotQuery, path: Path) -> View:
        """A DuckDB file or a zip of Parquet files, at a path that is free."""

    async def look_up(self, request: analysis.LookUp) -> analysis.Found:
        """Ask the index of the dispute tools."""


class RemoteAnalyst:
    """Raises `NoResponderError` if no projector is serving the world."""

    def __init__(self, bus: Bus, world: str) -> None:
        self._bus = bus
        self._subject = analysis.analysis_subject(world)

    async def run_sql(self, request: analysis.RunSql) -> bytes:
        return await self._ask(request, request.limits.timeout_s)

    async def write_snapshot(self, query: analysis.SnapshotQuery, path: Path) -> View:
        return await self._save(await self.take_snapshot(query), path)

    async def look_up(self, request: analysis.LookUp) -> analysis.Found:
        return msgspec.json.decode(await self._ask(request, 0), type=analysis.Found)

    async def write_rows(self, path: Path, min_position: int = 0) -> View:
        """The projector's own tables, as a DuckDB file at a path that is free."""
        body = await self._ask(analysis.TakeRows(min_position), analysis.MAX_TIMEOUT_S)
        return await self._save(msgspec.json.decode(body, type=analysis.Download), path)

    async def _save(self, download: analysis.Download, path: Path) -> View:
        with await asyncio.to_thread(path.open, "xb") as file:
            async for piece in self.pieces(download):
                file.write(piece)
        return download

    async def take_snapshot(self, query: analysis.SnapshotQuery) -> analysis.Download:
        body = await self._ask(analysis.TakeSnapshot(query), analysis.MAX_TIMEOUT_S)
        return msgspec.json.decode(body, type=analysis.Download)

    async def pieces(self, download: analysis.Download) -> AsyncGenerator[bytes, None]:
        offset = 0
        while offset < download.size:
            if not (piece := await self._bus.request(download.subject, b"%d" % offset)):
                raise BusError(f"The snapshot ended after {offset} of {download.size} bytes.")
            offset += len(piece)
            yield piece

    async def rebuild(self, rebuild_id: str) -> View:
        return msgspec.json.decode(await self._ask(analysis.Rebuild(rebuild_id), 0), type=View)

    async def _ask(self, request: analysis.AnyRequest, job_s: float) -> bytes:
        data = msgspec.json.encode(request)
        answer = await self._bus.request(self._subject, data, _BEFORE_JOB_S + job_s)
        reply = msgspec.json.decode(answer, type=Reply)
        if reply.status != HTTPStatus.OK:
            refusal = msgspec.json.decode(reply.body, type=Problem)
            raise ProblemError(refusal.code, refusal.detail, refusal.retry_after_s)
        return bytes(reply.body)
