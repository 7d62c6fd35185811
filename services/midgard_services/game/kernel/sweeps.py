"""Visiting every player's village in one game millisecond, a few to a record.

No order is decided in between, and no one record grows with the world.
"""

from collections.abc import Callable
from typing import Final

from midgard_contracts.events.base import DueKind
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.entities import Village
from midgard_contracts.state.world import PLAYER_CELL, World
from midgard_services.game.kernel.rule import Events

VILLAGES_PER_RECORD: Final = 100


def sweep_from(world: World, kind: DueKind, tile: int) -> Events:
    """Make `kind` due now for the first village at or after a tile, if there is one."""
    if (first := world.cells.find(PLAYER_CELL, tile)) >= 0:
        yield TimerSet(kind, first, world.now_ms)


def sweep(
    world: World, kind: DueKind, tile: int, visit: Callable[[World, Village], Events]
) -> Events:
    """Visit the next few villages, and make the rest due."""
    for _ in range(VILLAGES_PER_RECORD):
        if (tile := world.cells.find(PLAYER_CELL, tile)) < 0:
            return
        village = world.sites[tile]
        assert isinstance(village, Village)
        yield from visit(world, village)
        tile += 1
    yield from sweep_from(world, kind, tile)
