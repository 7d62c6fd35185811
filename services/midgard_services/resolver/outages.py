"""Stands a world's clock still through an outage, where the operator has asked for that.

While the option is on, the timer appends a clock order every few seconds as a heartbeat. An outage
is then a long time after the last sign of life, which is the last heartbeat or record. So it makes
no difference whether the resolver, the broker or the whole machine was down.
"""

from collections.abc import Callable
from typing import Final

from midgard_contracts.commands.admin import SkipOutage
from midgard_contracts.state.world import World
from midgard_services.infra.bus import BusError, OrderLog, Stored, with_retries
from midgard_services.infra.bus.order_log import CLOCK_ORDER

SLOWEST_HEARTBEAT_S: Final = 10.0
_HEARTBEATS_IN_LIMIT: Final = 4


class Outages:
    """Finds the outages longer than `limit_s`. Show it each message before deciding it."""

    def __init__(self, orders: OrderLog, wall_us: Callable[[], int], limit_s: float) -> None:
        self.heartbeat_s = min(SLOWEST_HEARTBEAT_S, limit_s / _HEARTBEATS_IN_LIMIT)
        self._orders = orders
        self._wall_us = wall_us
        self._limit_us = limit_s * 1e6
        self._heartbeat_us = 0

    async def before(
        self, message: Stored, world: World, is_new: Callable[[Stored], bool]
    ) -> SkipOutage | None:
        """The outage that this message ends, if any. `is_new` says if it will make a record."""
        since_us = max(self._heartbeat_us, world.wall_us, world.clock.anchor_us)
        is_heartbeat = message.data == CLOCK_ORDER
        if is_heartbeat:
            self._heartbeat_us = max(self._heartbeat_us, message.wall_us)
        if world.winner or not world.clock.runs:
            return None
        until_us = message.wall_us
        # An order can be logged in the middle of an outage, which then lasts until now. A retry
        # is passed over, because a resolver may have answered it long ago.
        if not is_heartbeat:
            if max(until_us, self._wall_us()) - since_us <= self._limit_us or not is_new(message):
                return None
            until_us = max(until_us, await self._agreed_now_us())
        return SkipOutage(since_us, until_us) if until_us - since_us > self._limit_us else None

    async def _agreed_now_us(self) -> int:
        """The earlier of two clocks, so that one that is fast cannot stop the world for long."""
        health = await with_retries(self._orders.health, (BusError,))
        return self._wall_us() + round(min(0, health.skew_s) * 1e6)
