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

# The old projection stands still while the new one takes in this many, at most.
_LAST_STRETCH_RECORDS: Final = 2_000

logger = structlog.get_logger()


async def rebuild(log: RecordLog, follower: Follower, store: Store, editions: Editions) -> View:
    """Views are answered throughout, and never go back to an earlier position."""
    folder = store.folder / REBUILD_FOLDER
    await asyncio.to_thread(folder.mkdir)
    try:
        async with aclosing(Store(folder)) as beside:
            successor = Follower(beside, await beside.start_afresh(), 0)
            await _draw_level(log, successor, follower)
            async with editions.forgetting():
                await _draw_level(log, successor, follower)
                await follower.give_way(log, successor)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    world = follower.projection.world
    logger.info("projection_rebuilt", position=world.position)
    return View(world.epoch, world.position, world.now_ms)


async def _draw_level(log: RecordLog, successor: Follower, follower: Follower) -> None:
    await successor.catch_up(log, follower.folded.position)
    while follower.folded.position - successor.folded.position > _LAST_STRETCH_RECORDS:
        await successor.catch_up(log, follower.folded.position)
