"""Projects a world inside a command-line tool, for when no projector is running.

Game time then stands at the last record.
"""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.views import View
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
            Editions(follower, store, _last_time, HoldLogs(bus, world))
        ) as editions:
            yield LocalAnalyst(editions)


@asynccontextmanager
async def analyst_of_entries(
    entries: Iterable[tuple[str, bytes]], folder: Path
) -> AsyncIterator[LocalAnalyst]:
    """Project the lines of a world and its holds, each with its log's name, into a new folder."""
    async with open_store(folder) as store:
        follower = Follower(store, await store.start_afresh(), 0)
        async with aclosing(Editions(follower, store, _last_time)) as editions:
            for log, run in groupby(entries, key=lambda entry: entry[0]):
                lines = (line for _, line in run)
                if log == WORLD_LOG:
                    await follower.fold_lines(lines)
                else:
                    editions.holds.note(lines)
            await follower.flush()
            if not follower.folded.position:
                raise ProjectorError("The world has no records.")
            yield LocalAnalyst(editions)


async def rebuild_stopped(bus: Bus, world: str, folder: Path) -> View:
    log = RecordLog(bus, world)
    async with open_store(folder) as store:
        await store.discard(ProjectorError("a rebuild was asked for"))
        follower = Follower(store, *await store.resume(log))
        await follower.catch_up(log, (await log.head()).position)
    state = follower.projection.world
    return View(state.epoch, state.position, state.now_ms)
