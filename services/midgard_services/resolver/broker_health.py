"""Shows as metrics how the broker keeps a world: its clock, its copies and their size."""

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
    shown = (metrics.BROKER_SKEW_SECONDS, metrics.REPLICAS_BEHIND, metrics.LOG_BYTES)
    skew, behind, size = gauges = [gauge.labels(world) for gauge in shown]
    was_skewed = False
    try:
        while True:
            try:
                health, status = await orders.health(), await bus.streams.status(records.stream)
            except BusError:
                for gauge in gauges:
                    gauge.set(math.nan)
            else:
                size.set(status.size)
                skew.set(health.skew_s)
                behind.set(max(health.replicas_behind, status.replicas_behind))
                is_skewed = abs(health.skew_s) > MAX_SKEW_S
                if is_skewed and not was_skewed:
                    logger.error("clock_skewed", broker_ahead_s=round(health.skew_s))
                was_skewed = is_skewed
            await asyncio.sleep(CHECK_S)
    finally:
        for gauge in gauges:
            gauge.set(math.nan)
