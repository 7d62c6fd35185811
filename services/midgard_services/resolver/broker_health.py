"""Shows as metrics how the broker keeps a world: its clock, and its copies of the logs."""

import asyncio
import math
from typing import Final

import structlog

from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, BusError, OrderLog, RecordLog
from midgard_services.infra.bus.order_log import MAX_SKEW_S

CHECK_S: Final = 5.0

logger = structlog.get_logger()


async def watch_broker(bus: Bus, world: str) -> None:
    """Runs until cancelled. While the broker does not answer, the gauges are not a number."""
    orders, records = OrderLog(bus, world), RecordLog(bus, world)
    skew, behind = metrics.BROKER_SKEW_SECONDS.labels(world), metrics.REPLICAS_BEHIND.labels(world)
    was_skewed = False
    try:
        while True:
            try:
                health, status = await orders.health(), await bus.streams.status(records.stream)
            except BusError:
                skew.set(math.nan)
                behind.set(math.nan)
            else:
                skew.set(health.skew_s)
                behind.set(max(health.replicas_behind, status.replicas_behind))
                is_skewed = abs(health.skew_s) > MAX_SKEW_S
                if is_skewed and not was_skewed:
                    logger.error("clock_skewed", broker_ahead_s=round(health.skew_s))
                was_skewed = is_skewed
            await asyncio.sleep(CHECK_S)
    finally:
        skew.set(math.nan)
        behind.set(math.nan)
