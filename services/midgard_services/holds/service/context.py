"""What the runners of one world's holds share."""

from collections.abc import Callable
from dataclasses import dataclass

from midgard_services.holds.service.world_follower import WorldFollower
from midgard_services.infra.bus import Bus
from midgard_services.infra.bus.hold_log import HoldLogs


@dataclass(frozen=True)
class Context:
    bus: Bus
    world: str
    follower: WorldFollower
    logs: HoldLogs
    wall_us: Callable[[], int]
