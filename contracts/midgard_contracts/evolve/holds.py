"""Folding what the world sees of holds."""

from typing import Final

from midgard_contracts.events.holds import HoldEnded, HoldFounded, HoldRulesRevised, TributePaid
from midgard_contracts.evolve.players import touch_player
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.entities import Charter
from midgard_contracts.state.world import Appliers, World


def _touch_charter(world: World, hold_id: int) -> Charter:
    charter = world.holds[hold_id]
    world.touched.append(charter)
    return charter


def _hold_founded(world: World, event: HoldFounded) -> None:
    world.holds[event.hold] = Charter(event.hold, event.player, event.village, world.now_ms)
    _touch_charter(world, event.hold)
    touch_player(world, event.player).hold = event.hold


def _tribute_paid(world: World, event: TributePaid) -> None:
    charter = _touch_charter(world, event.hold)
    if event.stronghold in charter.paid:
        raise ValueError(f"stronghold {event.stronghold} of hold {event.hold} pays twice")
    charter.paid.append(event.stronghold)
    touch_player(world, event.player).strongholds_razed += 1


def _hold_ended(world: World, event: HoldEnded) -> None:
    _touch_charter(world, event.hold).ending = event.ending


APPLY: Final[Appliers] = {
    HoldFounded: _hold_founded,
    TributePaid: _tribute_paid,
    HoldEnded: _hold_ended,
    HoldRulesRevised: only_tells,
}
