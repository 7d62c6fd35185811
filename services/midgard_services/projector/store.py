"""The projector's folder: a DuckDB file, a snapshot of the state, and the segments of history.

All of them can be made again from the log.
"""

import asyncio
import os
import shutil
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import BinaryIO, Final, Literal, TypeVar, get_args

import duckdb
import structlog
from duckdb import DuckDBPyConnection

from midgard_contracts.chain import EMPTY, Head
from midgard_contracts.errors import ProblemError
from midgard_contracts.state import snapshot
from midgard_contracts.state.world import World
from midgard_projections.analysis import segments
from midgard_projections.store import database
from midgard_projections.store.database import DatabaseLockedError, DatabaseUnfitError
from midgard_projections.store.projection import Changes, Projection
from midgard_projections.store.writer import Writer
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.nats_server.files import InUseError, claim, write_private
from midgard_services.infra.snapshots import load_snapshot
from midgard_services.projector.work import timed

DATABASE_FILE: Final = "projection.duckdb"
SNAPSHOT_FILE: Final = "state.snapshot"
LOCK_FILE: Final = "projector.lock"
EDITIONS_FOLDER: Final = "editions"
REBUILD_FOLDER: Final = "rebuild"

# The reads that fill the cache, players' own reads, those of the whole present map or a week, and
# those of the past. Each kind has its own thread, so that a flood of one delays no other.
Lane = Literal["cache", "quick", "whole", "past"]
MAX_QUEUED_READS: Final = {"cache": 1_000, "quick": 1_000, "whole": 200, "past": 32}

LOCK_WAIT_S: Final = 15.0
_LOCK_RETRY_S: Final = 0.1
_COPIER_NICENESS: Final = 10

T = TypeVar("T")

logger = structlog.get_logger()


class ProjectorError(Exception):
    """The projector cannot run. The message says why, and what to do."""


class _Worker:
    """A thread with a DuckDB cursor of its own, which it uses only while it holds the lock."""

    cursor: DuckDBPyConnection

    def __init__(self, name: str, on_start: Callable[[], None] | None = None) -> None:
        self.thread = ThreadPoolExecutor(1, f"projection-{name}", on_start)
        self.lock = threading.Lock()
        self.queued = 0

    async def run(self, work: Callable[[DuckDBPyConnection], T]) -> T:
        def locked() -> T:
            with self.lock, timed():
                return work(self.cursor)

        self.queued += 1
        try:
            return await asyncio.wrap_future(self.thread.submit(copy_context().run, locked))
        finally:
            self.queued -= 1


class Store:
    """An open projector's folder.

    DuckDB is never called on the event loop. Writes, copies and each lane of reads have their own
    thread, so that one kind of work does not wait for another.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.editions = folder / EDITIONS_FOLDER
        self._database = folder / DATABASE_FILE
        self._snapshot = folder / SNAPSHOT_FILE
        self._writing = ThreadPoolExecutor(1, "projection-writer")
        self._copying = _Worker("copier", _yield_to_players)
        self._readers = {lane: _Worker(f"{lane}-reader") for lane in get_args(Lane)}
        self._workers = self._copying, *self._readers.values()
        self._sealed = self._unsealed_bytes = 0
        self._sealing: asyncio.Task[None] | None = None
        self._connections: list[DuckDBPyConnection] = []

    async def resume(self, log: RecordLog) -> tuple[Projection, int]:
        """Open the files, discarding any that do not agree with the log.

        Returns the projection to continue from, and the position of the committed rows.
        """
        try:
            rows = await _when_unlocked(lambda: self._write(self._open))
            if rows != EMPTY and not await log.contains(rows):
                raise DatabaseUnfitError(f"the log does not have its record {rows.position}")
        except DatabaseUnfitError as error:
            await self.discard(error)
            rows = await _when_unlocked(lambda: self._write(self._open))
        if not rows.position:
            await self._write(self._delete_editions)
            return Projection(), 0
        loaded = await load_snapshot(self._write(self._read_snapshot), log)
        # History is written as it is folded, so the state must not be ahead of the rows.
        if loaded and loaded.world.position > rows.position:
            logger.warning("snapshot_ignored", cause="it is ahead of the rows")
            loaded = None
        return Projection(loaded.world if loaded else None, rows.position), rows.position

    async def start_afresh(self) -> Projection:
        """Open a new, empty folder."""
        await self._write(self._open)
        return Projection()

    async def reopen(self) -> tuple[World, bytes]:
        """Open a folder whose log has ended. Gives the state, and what was saved with it."""
        rows = await self._write(self._open)
        world, extra = snapshot.decode_snapshot(snapshot.unpack(self._read_snapshot() or b""))
        if world.head != rows:
            raise DatabaseUnfitError("its rows and its state are of different positions")
        return world, extra

    async def discard(self, cause: Exception) -> None:
        logger.warning("projection_discarded", file=str(self._database), cause=str(cause))
        await self._disconnect()
        await _when_unlocked(lambda: self._write(database.remove_database, self._database))

    async def commit(self, changes: Changes) -> None:
        await self._write(self._writer.write, changes)
        self._unsealed_bytes += changes.size
        unsealed = changes.head.position - self._sealed
        if unsealed >= segments.SEALED_RECORDS or self._unsealed_bytes >= segments.SEALED_BYTES:
            # Waiting for the one before holds back a fold that outruns the sealing.
            await self.finish_sealing()
            self._sealed, self._unsealed_bytes = changes.head.position, 0
            seal = partial(segments.seal, folder=self.editions, last=self._sealed)
            self._sealing = asyncio.create_task(self.copy_out(seal))

    async def finish_sealing(self) -> None:
        if self._sealing:
            await asyncio.shield(self._sealing)

    async def save_snapshot(self, state: bytes) -> None:
        await self._write(lambda: write_private(self._snapshot, snapshot.pack(state)))

    async def read(self, query: Callable[[DuckDBPyConnection], T], lane: Lane = "quick") -> T:
        if self._readers[lane].queued >= (most := MAX_QUEUED_READS[lane]):
            cause = f"{most} views of this kind are already queued."
            raise ProblemError("unavailable", f"{cause} Ask again shortly.", 1)
        return await self._readers[lane].run(query)

    async def copy_out(self, work: Callable[[DuckDBPyConnection], T]) -> T:
        return await self._copying.run(work)

    async def adopt(self, beside: "Store") -> None:
        """Take another folder's database in place of this one. Reads wait meanwhile."""

        def swap() -> None:
            with self._workers_locked():
                self._close_connections()
                self._snapshot.unlink(missing_ok=True)
                database.remove_database(self._database)
                for segment in beside.editions.iterdir():
                    segment.rename(self.editions / segment.name)
                beside._database.rename(self._database)
                self._open()

        await beside.finish_sealing()
        await self.finish_sealing()
        await beside._write(lambda: beside._connections[0].execute("CHECKPOINT"))
        await beside._disconnect()
        await self._write(swap)

    async def aclose(self) -> None:
        await self._disconnect()
        for thread in (*(worker.thread for worker in self._workers), self._writing):
            thread.shutdown()

    async def _write(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._writing.submit(work, *arguments))

    async def _disconnect(self) -> None:
        def close_connections() -> None:
            # Cancelling a task does not stop its work in a thread, so wait for each thread to
            # finish before its cursor is closed.
            for worker in self._workers:
                worker.thread.submit(lambda: None).result()
            self._close_connections()

        if self._connections:
            with suppress(duckdb.Error):
                self._copying.cursor.interrupt()
        sealing, self._sealing = self._sealing, None
        if sealing:
            # An interrupted seal leaves its records where they were, so its error is of no use.
            sealing.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(self._write(close_connections))

    def _workers_locked(self) -> ExitStack:
        held = ExitStack()
        for worker in self._workers:
            held.enter_context(worker.lock)
        return held

    def _close_connections(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def _open(self) -> Head:
        self._close_connections()
        connection = database.open_database(self._database)
        for worker in self._workers:
            worker.cursor = database.cursor_of(connection)
        self._connections = [connection, *(worker.cursor for worker in self._workers)]
        self._writer = Writer(connection)
        self.editions.mkdir(mode=0o700, exist_ok=True)
        for file in segments.sealed_files(connection):
            if not (self.editions / file).is_file():
                raise DatabaseUnfitError(f"its segment {file} is missing")
        self._sealed, self._unsealed_bytes = segments.last_sealed(connection), 0
        return database.head_of(connection)

    def _delete_editions(self) -> None:
        for path in self.editions.iterdir():
            path.unlink()

    def _read_snapshot(self) -> bytes | None:
        try:
            return self._snapshot.read_bytes()
        except FileNotFoundError:
            return None


@asynccontextmanager
async def open_store(folder: Path) -> AsyncIterator[Store]:
    """Open the folder, and lock it against other processes for the length of the block."""
    with await _when_unlocked(lambda: asyncio.to_thread(_claim, folder)):
        store = Store(folder)
        try:
            yield store
        finally:
            await store.aclose()


def _yield_to_players() -> None:
    """Sealing takes a core for seconds, and no player waits for it."""
    if sys.platform == "linux":  # Elsewhere, this would slow the whole process.
        os.nice(_COPIER_NICENESS)


def _claim(folder: Path) -> BinaryIO:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    lock = claim(folder / LOCK_FILE, f"The projection folder {folder}")
    for draft in folder.glob(f".{SNAPSHOT_FILE}.*"):
        draft.unlink()
    shutil.rmtree(folder / REBUILD_FOLDER, ignore_errors=True)
    return lock


async def _when_unlocked(attempt: Callable[[], Awaitable[T]]) -> T:
    """Retry while the files are locked, since a projector that is stopping may still hold them."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + LOCK_WAIT_S
    while True:
        try:
            return await attempt()
        except (InUseError, DatabaseLockedError) as error:
            if clock() >= deadline:
                cause = f"The projection was still locked after {LOCK_WAIT_S:g} s. {error}"
                raise ProjectorError(cause) from None
        await asyncio.sleep(_LOCK_RETRY_S)
