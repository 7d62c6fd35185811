"""Builds a projection from nothing beside the one in use, and then swaps it in."""

import asyncio
import shutil
from contextlib import aclosing
from typing import Final

import structlog

from midgard_contracts.views import View
from midgard_services.infra.bus import RecordLog
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import REBUILD_FOLDER, Store

# The old projection is paused for the swap only when the new one is within this many records of it.
_MAX_RECORDS_AT_SWAP: Final = 2_000

logger = structlog.get_logger()


async def rebuild(log: RecordLog, follower: Follower, store: Store, editions: Editions) -> View:
    """Rebuild the projection. Views are answered meanwhile, and their position never goes back."""
    folder = store.folder / REBUILD_FOLDER
    await asyncio.to_thread(folder.mkdir)
    try:
        async with aclosing(Store(folder)) as beside:
            successor = Follower(beside, await beside.start_afresh(), 0)
            await _catch_up_with(log, successor, follower)
            async with editions.forgetting():
                await _catch_up_with(log, successor, follower)
                await follower.replace_with(log, successor)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    world = follower.projection.world
    logger.info("projection_rebuilt", position=world.position)
    return View(world.epoch, world.position, world.now_ms)


async def _catch_up_with(log: RecordLog, successor: Follower, follower: Follower) -> None:
    await successor.catch_up(log, follower.folded.position)
    while follower.folded.position - successor.folded.position > _MAX_RECORDS_AT_SWAP:
        await successor.catch_up(log, follower.folded.position)
