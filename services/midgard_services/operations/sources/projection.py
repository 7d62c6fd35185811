"""Queries a source's projection in the quickest way available.

A running projector is asked first. Failing that, a stopped folder's own projection is opened, or a
temporary one is built from the log. An archive's projection is built once, and kept.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple, TypeVar

from midgard_contracts.analysis import LookUp
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import View
from midgard_services.infra.analysts import Analyst, RemoteAnalyst
from midgard_services.infra.bus import Bus, NoResponderError, RecordLog
from midgard_services.infra.nats_server import DataFolder
from midgard_services.infra.nats_server.files import is_locked
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import connected, is_stopped_folder, world_meant
from midgard_services.operations.sources.source import Source

# With a long history, starting a projector or making the first copy for analysts takes minutes.
MAX_WAIT_S: Final = 6 * 3_600
_RETRY_S: Final = 0.25
_PROBE: Final = LookUp(0, ("position", 0), ("position", 0))

T = TypeVar("T")
# A query to run. Its second argument is the log position that the answer must include.
Question = Callable[[Analyst, int], Awaitable[T]]


class Reached(NamedTuple):
    """A connection to a world. `folder` holds its projection, if the source is a data folder."""

    bus: Bus
    world: str
    position: int
    folder: Path | None
    is_stopped: bool

    @property
    def has_projector(self) -> bool:
        """Whether a projector has locked the folder. It may not be answering yet."""
        from midgard_services.projector.store import LOCK_FILE

        return bool(self.folder and not self.is_stopped and is_locked(self.folder / LOCK_FILE))


def consult(source: Source, question: Question[T]) -> T:
    """Run `question` on a projection that includes everything that the source holds now."""
    try:
        if source.log:
            return _consult_archive(source, question)
        # A cancelled task's thread may write here until `asyncio.run` has waited for it.
        with TemporaryDirectory(prefix="midgard-sql-") as temporary:
            return asyncio.run(_consult_world(source, question, Path(temporary)))
    except ProblemError as error:
        raise ToolError(error.problem.detail) from None


def describe(view: View) -> str:
    return f"position {view.position} of epoch {view.epoch}, game time {view.as_of_ms} ms"


@asynccontextmanager
async def reach(source: Source) -> AsyncIterator[Reached]:
    is_stopped = is_stopped_folder(source)
    async with connected(source, "reader") as bus:
        world = await world_meant(bus, source.world)
        folder = DataFolder(source.data).projections / world if source.data else None
        if not (position := (await RecordLog(bus, world).head()).position):
            raise ToolError(f"The world {world} has no records here. Name another with --world.")
        yield Reached(bus, world, position, folder, is_stopped)


async def ask_projector_when_ready(
    reached: Reached, ask: Callable[[RemoteAnalyst], Awaitable[T]]
) -> T:
    """Ask the projector until it is ready. Raises `NoResponderError` if there is none."""
    deadline = time.monotonic() + MAX_WAIT_S
    while True:
        try:
            return await ask(RemoteAnalyst(reached.bus, reached.world))
        except ProblemError as error:
            if error.problem.code != "unavailable" or time.monotonic() > deadline:
                raise
        except NoResponderError:
            if not reached.has_projector or time.monotonic() > deadline:
                raise
        await asyncio.sleep(_RETRY_S)


@asynccontextmanager
async def analyst_for(reached: Reached, temporary: Path) -> AsyncIterator[Analyst]:
    """The running projector, or else one of this process's own."""
    try:
        await ask_projector_when_ready(reached, lambda analyst: analyst.look_up(_PROBE))
    except NoResponderError:
        # Imported here, so that asking a running projector does not load DuckDB.
        from midgard_services.projector.offline import analyst_of_log
    else:
        yield RemoteAnalyst(reached.bus, reached.world)
        return
    folder = reached.folder if reached.folder and reached.is_stopped else temporary
    async with analyst_of_log(reached.bus, reached.world, folder) as analyst:
        yield analyst


def _consult_archive(source: Source, question: Question[T]) -> T:
    from midgard_services.operations.sources.archive_index import open_index
    from midgard_services.projector.offline import analyst_of_folder

    async def ask(folder: Path, world: str) -> T:
        async with analyst_of_folder(folder, world) as analyst:
            return await question(analyst, 0)

    with open_index(source) as index:
        return asyncio.run(ask(index.folder, index.world))


async def _consult_world(source: Source, question: Question[T], temporary: Path) -> T:
    async with reach(source) as reached, analyst_for(reached, temporary) as analyst:
        if not isinstance(analyst, RemoteAnalyst):
            return await question(analyst, 0)
        return await ask_projector_when_ready(
            reached, lambda each: question(each, reached.position)
        )
