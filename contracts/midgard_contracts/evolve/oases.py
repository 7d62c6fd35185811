"""Folding the events of oases."""

from typing import Final

from midgard_contracts.events.oases import (
    ClaimFailed,
    LoyaltyLowered,
    OasisClaimed,
    OasisLooted,
    OasisLost,
    OasisReleased,
)
from midgard_contracts.evolve.villages import touch_village
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.entities import Oasis
from midgard_contracts.state.world import Appliers, World


def _touch_oasis(world: World, oasis_id: int) -> Oasis:
    oasis = world.oases[oasis_id]
    world.touched.append(oasis)
    return oasis


def _oasis_claimed(world: World, event: OasisClaimed) -> None:
    oasis = _touch_oasis(world, event.oasis)
    if oasis.village:
        touch_village(world, oasis.village).oases.remove(oasis.id)
    oasis.player, oasis.village = event.player, event.village
    oasis.loyalty, oasis.loyal_ms = event.loyalty, world.now_ms
    touch_village(world, event.village).oases.append(oasis.id)
    world.agenda.cancel("oasis_regrowth", oasis.id)


def _oasis_released(world: World, event: OasisReleased) -> None:
    oasis = _touch_oasis(world, event.oasis)
    touch_village(world, oasis.village).oases.remove(oasis.id)
    oasis.player = oasis.village = oasis.loyalty = oasis.loyal_ms = 0


def _loyalty_lowered(world: World, event: LoyaltyLowered) -> None:
    oasis = _touch_oasis(world, event.oasis)
    oasis.loyalty, oasis.loyal_ms = event.loyalty, world.now_ms


def _oasis_looted(world: World, event: OasisLooted) -> None:
    touch_village(world, event.village).oasis_looted_ms = world.now_ms


APPLY: Final[Appliers] = {
    OasisClaimed: _oasis_claimed,
    OasisReleased: _oasis_released,
    LoyaltyLowered: _loyalty_lowered,
    OasisLooted: _oasis_looted,
    OasisLost: only_tells,
    ClaimFailed: only_tells,
}
