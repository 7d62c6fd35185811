"""The projector's folder: a DuckDB file and a state snapshot, both only caches of the log."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import BinaryIO, Final, TypeVar

import structlog
from duckdb import DuckDBPyConnection

from midgard_contracts.chain import EMPTY, Head
from midgard_contracts.state import snapshot
from midgard_contracts.state.world import World
from midgard_projections import database
from midgard_projections.database import DatabaseLockedError, DatabaseUnfitError
from midgard_projections.projection import Changes, Projection
from midgard_projections.writer import Writer
from midgard_services.broker.files import InUseError, claim, write_private
from midgard_services.bus import RecordLog

DATABASE_FILE: Final = "projection.duckdb"
SNAPSHOT_FILE: Final = "state.snapshot"
LOCK_FILE: Final = "projector.lock"

LOCK_WAIT_S: Final = 15.0
_LOCK_RETRY_S: Final = 0.1

T = TypeVar("T")

logger = structlog.get_logger()


class ProjectorError(Exception):
    """The projector cannot run. The message says why, and what to do."""


class Cache:
    """An open folder. DuckDB is written on one thread and read on another, never on the loop."""

    def __init__(self, folder: Path) -> None:
        self._database = folder / DATABASE_FILE
        self._snapshot = folder / SNAPSHOT_FILE
        self._writing = ThreadPoolExecutor(1, "projection-writer")
        self._reading = ThreadPoolExecutor(1, "projection-reader")
        self._connections: list[DuckDBPyConnection] = []

    async def resume(self, log: RecordLog) -> tuple[Projection, int]:
        """Keep what agrees with the log. Gives the projection so far, and its rows' position."""
        try:
            rows = await _when_unlocked(lambda: self._write(self._open))
            if rows != EMPTY and not await _is_in(log, rows):
                raise DatabaseUnfitError(f"the log does not have its record {rows.position}")
        except DatabaseUnfitError as error:
            await self.discard(error)
            rows = await _when_unlocked(lambda: self._write(self._open))
        # History is written as it is folded, so the state must not be ahead of the rows.
        world = await self._write(self._load_snapshot) if rows.position else None
        if world and not (world.position <= rows.position and await _is_in(log, world.head)):
            logger.warning("snapshot_ignored", cause="it does not fit the log and the rows")
            world = None
        return Projection(world, rows.position), rows.position

    async def discard(self, cause: Exception) -> None:
        logger.warning("projection_discarded", file=str(self._database), cause=str(cause))
        await self._disconnect()
        await _when_unlocked(lambda: self._write(database.remove_database, self._database))

    async def commit(self, changes: Changes) -> None:
        await self._write(self._writer.write, changes)

    async def save_snapshot(self, state: bytes) -> None:
        await self._write(lambda: write_private(self._snapshot, snapshot.pack(state)))

    async def read(self, query: Callable[[DuckDBPyConnection], T]) -> T:
        return await asyncio.wrap_future(self._reading.submit(query, self._reader))

    async def close(self) -> None:
        await self._disconnect()
        self._reading.shutdown()
        self._writing.shutdown()

    async def _write(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._writing.submit(work, *arguments))

    async def _disconnect(self) -> None:
        def close_connections() -> None:
            # A cancelled task leaves its work running, so each thread first gets to the end of it.
            self._reading.submit(lambda: None).result()
            while self._connections:
                self._connections.pop().close()

        await asyncio.shield(self._write(close_connections))

    def _open(self) -> Head:
        while self._connections:
            self._connections.pop().close()
        connection = database.open_database(self._database)
        self._reader = connection.cursor()
        self._connections = [connection, self._reader]
        self._writer = Writer(connection)
        return database.head_of(connection)

    def _load_snapshot(self) -> World | None:
        try:
            return snapshot.decode_snapshot(snapshot.unpack(self._snapshot.read_bytes()))[0]
        except FileNotFoundError:
            return None
        except (snapshot.SnapshotError, OSError) as error:
            logger.warning("snapshot_ignored", cause=str(error))
            return None


@asynccontextmanager
async def open_cache(folder: Path) -> AsyncIterator[Cache]:
    """Have the folder to oneself."""
    with await _when_unlocked(lambda: asyncio.to_thread(_claim, folder)):
        cache = Cache(folder)
        try:
            yield cache
        finally:
            await cache.close()


def _claim(folder: Path) -> BinaryIO:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    lock = claim(folder / LOCK_FILE, f"The projection folder {folder}")
    for draft in folder.glob(f".{SNAPSHOT_FILE}.*"):
        draft.unlink()
    return lock


async def _is_in(log: RecordLog, head: Head) -> bool:
    return await log.hash_at(head.position) == head.hash


async def _when_unlocked(attempt: Callable[[], Awaitable[T]]) -> T:
    """A projector that was just stopped may hold its files a little longer."""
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
