"""Runs one task for each world. If one world's task fails, the others keep running."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Final

import structlog

from midgard_contracts.chain import ChainError, UnreadableError
from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, BusError
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.worlds import WorldError, watch_worlds

FIRST_RETRY_S: Final = 0.25
SLOWEST_RETRY_S: Final = 30.0
# A broker outage ends by itself, so retry often: a standby must be ready to take over at once.
SLOWEST_BUS_RETRY_S: Final = 1.0

logger = structlog.get_logger()


async def host_worlds(
    bus: Bus,
    names: Sequence[str],
    run: Callable[[str], Awaitable[None]],
    clean_up: Callable[[str], None] | None = None,
) -> None:
    """Run the named worlds. With no names, run every world, including those created later.

    When a world is retired, its task is cancelled, and `clean_up` is then called in a thread.
    """
    hosted: dict[str, asyncio.Task[None]] = {}
    async with watch_worlds(bus) as worlds, task_group() as tasks:
        while True:
            worlds.changed.clear()
            for card in worlds.cards():
                if card.name not in hosted and (card.name in names or not names):
                    hosted[card.name] = tasks.create_task(keep_running(card.name, run))
            for name in worlds.removed & hosted.keys():
                hosted[name].cancel()
                await asyncio.wait([hosted.pop(name)])
                if clean_up:
                    await asyncio.to_thread(clean_up, name)
                logger.info("world_released", world=name)
            await worlds.changed.wait()


async def keep_running(world: str, run: Callable[[str], Awaitable[None]]) -> None:
    """Call `run` again whenever it fails, with exponential backoff, until cancelled."""
    structlog.contextvars.bind_contextvars(world=world)
    clock, stops = asyncio.get_running_loop().time, metrics.WORLD_STOPS.labels(world)
    pause_s = FIRST_RETRY_S
    while True:
        started = clock()
        try:
            await run(world)
        except UnreadableError as error:
            logger.error("world_stopped", cause=f"At {error}. Upgrade this release to run it.")
        except ChainError as error:
            cure = "Restore it from a backup or an archive with `midgard restore`."
            logger.error("world_stopped", cause=f"Its log is damaged at {error}. {cure}")
        except WorldError as error:
            logger.error("world_stopped", cause=str(error))
        except BusError as error:
            logger.error("world_stopped", cause=str(error))
            if error.passes:
                pause_s = min(pause_s, SLOWEST_BUS_RETRY_S)
        except Exception:
            logger.exception("world_stopped")
        stops.inc()
        if clock() - started > SLOWEST_RETRY_S:
            pause_s = FIRST_RETRY_S
        await asyncio.sleep(pause_s)
        pause_s = min(2 * pause_s, SLOWEST_RETRY_S)
