"""A resolver's life: recover, stand by while another leads, take over, and lead."""

import asyncio
from contextlib import aclosing
from typing import Final

import structlog

from midgard_contracts.wire import resolver_subject
from midgard_services.game.engine import SpoiledError
from midgard_services.infra import metrics
from midgard_services.infra.bus import (
    Bus,
    BusError,
    FencedError,
    RecordLog,
    RecordWriter,
    SnapshotStore,
)
from midgard_services.infra.bus.heartbeat import trouble_at
from midgard_services.infra.concurrency import task_group
from midgard_services.resolver.leader import Leader
from midgard_services.resolver.replica import Replica, recover

# A wrong guess that the leader is gone costs a handover and nothing else: the fence decides.
LEADER_CHECK_S: Final = 0.5
_RETRY_S: Final = 0.2

logger = structlog.get_logger()


async def run_resolver(bus: Bus, world: str, skip_outages_over_s: float | None = None) -> None:
    """Resolve a world's orders, or be ready to, until cancelled."""
    metrics.RESOLVER_LEADING.labels(world).set(0)
    spoiled: tuple[str, SpoiledError] | None = None
    while True:
        log = RecordLog(bus, world)
        replica = await recover(log, SnapshotStore(bus, world))
        writer = await _succeed(bus, world, log, replica)
        try:
            # A failure belongs to the cause that comes next after the very same history.
            failed = spoiled[1] if spoiled and spoiled[0] == replica.head.hash else None
            failures = {failed.position: failed.failure} if failed else {}
            await Leader(bus, world, replica, writer, failures, skip_outages_over_s).lead()
        except FencedError as error:
            logger.warning("resolver_fenced", cause=str(error))
            await asyncio.sleep(LEADER_CHECK_S)
        except SpoiledError as error:
            logger.exception("rule_raised", position=error.position)
            spoiled = (writer.head.hash, error)


async def _succeed(bus: Bus, world: str, log: RecordLog, replica: Replica) -> RecordWriter:
    """Take over once nobody leads. The replica is dear to load, so it outlasts every attempt."""
    while True:
        try:
            await _stand_by(bus, world, log, replica)
            writer = await log.writer()
            async with aclosing(log.fetch(replica.head.position)) as lines:
                async for line in lines:
                    replica.fold((line,))
                    if replica.head.position > writer.head.position:
                        break
            if replica.head == writer.head:
                return writer
            raise FencedError("Another resolver took over at the same time.")
        except BusError as error:
            if not error.passes:
                raise
            logger.warning("takeover_failed", cause=str(error))
            await asyncio.sleep(LEADER_CHECK_S if isinstance(error, FencedError) else _RETRY_S)


async def _stand_by(bus: Bus, world: str, log: RecordLog, replica: Replica) -> None:
    """Follow the log for as long as a leader answers."""
    if not await _is_led(bus, world):
        return
    logger.info("resolver_standing_by")
    async with task_group() as tasks:
        following = tasks.create_task(replica.fold_all(log.follow(replica.head.position)))
        while await _is_led(bus, world):  # noqa: ASYNC110 (a silent leader sends no event)
            await asyncio.sleep(LEADER_CHECK_S)
        following.cancel()


async def _is_led(bus: Bus, world: str) -> bool:
    return await trouble_at(bus, resolver_subject(world)) is not None or not bus.connected
