"""Projects a world inside a command-line tool, for when no projector is running.

Game time then stands at the last record.
"""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.snapshot import encode_snapshot
from midgard_contracts.views import View
from midgard_projections.analysis.holds import HoldSummaries
from midgard_projections.store.projection import Projection
from midgard_services.infra.bus import Bus, RecordLog
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.projector.analyst import LocalAnalyst
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import ProjectorError, open_store

_last_time = attrgetter("now_ms")


@asynccontextmanager
async def analyst_of_log(bus: Bus, world: str, folder: Path) -> AsyncIterator[LocalAnalyst]:
    """Bring a projector's folder up to the log's head, reusing what agrees with the log."""
    log = RecordLog(bus, world)
    async with open_store(folder) as store:
        follower = Follower(store, *await store.resume(log))
        await follower.catch_up(log, (await log.head()).position)
        async with aclosing(
            Editions(follower, store, _last_time, HoldLogs(bus, world), world)
        ) as editions:
            yield LocalAnalyst(editions)


async def project_entries(entries: Iterable[tuple[str, bytes]], folder: Path) -> None:
    """Project the lines of a world and its holds, each with its log's name, into a new folder."""
    holds = HoldSummaries()
    async with open_store(folder) as store:
        follower = Follower(store, await store.start_afresh(), 0)
        for log, run in groupby(entries, key=lambda entry: entry[0]):
            lines = (line for _, line in run)
            if log == WORLD_LOG:
                await follower.fold_lines(lines)
            else:
                holds.note(lines)
        await follower.flush()
        if not follower.folded.position:
            raise ProjectorError("The world has no records.")
        await store.finish_sealing()
        await store.save_snapshot(encode_snapshot(follower.projection.world, holds.encoded()))


@asynccontextmanager
async def analyst_of_folder(folder: Path, world: str) -> AsyncIterator[LocalAnalyst]:
    """Open what `project_entries` wrote. Raises `DatabaseUnfitError` or `SnapshotError`."""
    async with open_store(folder) as store:
        state, summaries = await store.reopen()
        follower = Follower(store, Projection(state, state.position), state.position)
        async with aclosing(Editions(follower, store, _last_time, name=world)) as editions:
            editions.holds = HoldSummaries.decoded(summaries)
            yield LocalAnalyst(editions)


@asynccontextmanager
async def analyst_of_entries(
    entries: Iterable[tuple[str, bytes]], folder: Path
) -> AsyncIterator[LocalAnalyst]:
    await project_entries(entries, folder)
    async with analyst_of_folder(folder, "main") as analyst:
        yield analyst


async def rebuild_stopped(bus: Bus, world: str, folder: Path) -> View:
    log = RecordLog(bus, world)
    async with open_store(folder) as store:
        await store.discard(ProjectorError("a rebuild was asked for"))
        follower = Follower(store, *await store.resume(log))
        await follower.catch_up(log, (await log.head()).position)
    state = follower.projection.world
    return View(state.epoch, state.position, state.now_ms)
