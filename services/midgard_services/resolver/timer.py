"""Appends a clock order to the order log when something falls due.

A clock order is an empty batch. Its time moves the world's time forward.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import structlog
from prometheus_client import Histogram

from midgard_contracts.wire import OrderBatch
from midgard_services.game.engine import Engine
from midgard_services.infra.bus import BusError, OrderLog

# Each clock order costs a write to disk, so things that fall due within this time share one.
LEAST_GAP_S: Final = 0.02
# The wall clock may be adjusted while the timer sleeps, so it looks again at least this often.
LONGEST_SLEEP_S: Final = 5.0
# If the broker's clock is behind ours, a clock order comes too early to have any effect. The gap
# between orders then doubles, up to this limit.
LONGEST_GAP_S: Final = 1.0
_RETRY_S: Final = 0.25

logger = structlog.get_logger()


class Timer:
    def __init__(self, orders: OrderLog, wall_us: Callable[[], int], lateness: Histogram) -> None:
        self._lateness = lateness
        self._gap_s = LEAST_GAP_S
        self._orders = orders
        self._wall_us = wall_us
        self._due_us = math.inf
        self._taken = 0
        self._appended = 0
        self._is_running = False
        self._wake = asyncio.Event()

    def set(self, engine: Engine, taken: int) -> None:
        """Aim at the next due time. `taken` is the last sequence that has been decided."""
        due_us = _next_due_us(engine)
        self._is_running = engine.world.clock.runs and not engine.world.winner
        if due_us != self._due_us:
            self._gap_s = LEAST_GAP_S
        if 0 < self._due_us < due_us and (late_us := self._wall_us() - self._due_us) >= 0:
            self._lateness.observe(late_us / 1e6)
        if due_us < self._due_us or self._taken < self._appended <= taken:
            self._wake.set()
        self._due_us, self._taken = due_us, taken

    async def keep(self) -> None:
        while True:
            wait_s = (self._due_us - self._wall_us()) / 1e6
            if self._taken < self._appended:
                wait_s = LONGEST_SLEEP_S
            if wait_s <= 0:
                await self._append_clock_order()
                continue
            self._wake.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(wait_s, LONGEST_SLEEP_S)):
                    await self._wake.wait()

    async def beat(self, every_s: float) -> None:
        """Append clock orders as a sign of life, for as long as the world's clock runs."""
        while True:
            await asyncio.sleep(every_s)
            if self._is_running:
                with suppress(BusError):
                    await self._orders.append(OrderBatch())

    async def _append_clock_order(self) -> None:
        gap_s, self._gap_s = self._gap_s, min(2 * self._gap_s, LONGEST_GAP_S)
        try:
            self._appended = await self._orders.append(OrderBatch())
        except BusError as error:
            logger.debug("clock_order_not_logged", cause=str(error))
            await asyncio.sleep(_RETRY_S)
        await asyncio.sleep(gap_s)


def _next_due_us(engine: Engine) -> float:
    due_ms, world = engine.next_due_ms(), engine.world
    if due_ms is None:
        return math.inf
    if due_ms <= world.now_ms:
        return 0
    return world.clock.wall_us(due_ms) if world.clock.runs else math.inf
