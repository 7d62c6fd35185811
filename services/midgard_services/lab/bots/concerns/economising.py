"""Economising: a bot that is short of wheat gives up batches, units and needless buildings."""

from typing import Final

from midgard_contracts.commands.villages import CancelTraining, DemolishBuilding, DisbandUnits
from midgard_contracts.values import HOUR_MS
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import fighters

_FAMINE_NEAR_MS: Final = 12 * HOUR_MS


def economise(steward: Steward) -> None:
    memory, famine_ms = steward.memory, steward.village.famine_ms
    if not steward.is_seasoned:
        return
    is_starving = famine_ms is not None and famine_ms < steward.now_ms + _FAMINE_NEAR_MS
    if is_starving:
        memory.rash_until_ms, memory.is_frugal = 0, True
    if steward.now_ms >= memory.rash_until_ms:
        _cancel_batches(steward)
    if is_starving:
        _disband(steward)
    if memory.is_frugal:
        _demolish(steward)


def _cancel_batches(steward: Steward) -> None:
    """The last first. A batch with little left may be done before the command arrives."""
    for batch in reversed(steward.village.training_queue):
        if steward.spare_wheat < 0 and batch.done_ms > steward.now_ms + HOUR_MS:
            steward.commands.append(CancelTraining(steward.village.id, batch.id))
            steward.spare_wheat += steward.rules.units[batch.unit].upkeep * batch.left
            steward.army[batch.unit] -= batch.left


def _disband(steward: Steward) -> None:
    """Famine would kill some of every kind, so let the kind go that is cheapest for its wheat."""
    units = steward.rules.units
    eaters = [kind for kind in fighters(steward.rules, steward.at_home) if units[kind].upkeep]
    if steward.spare_wheat >= 0 or not eaters:
        return
    kind = min(eaters, key=lambda each: units[each].cost.total() // units[each].upkeep)
    count = min(steward.at_home[kind], round_up(-steward.spare_wheat, units[kind].upkeep))
    steward.commands.append(DisbandUnits(steward.village.id, {kind: count}))
    steward.take({kind: count})
    steward.spare_wheat += count * units[kind].upkeep
    steward.army[kind] -= count


def _demolish(steward: Steward) -> None:
    """People eat too, so take a level off a training building that this village has no use for."""
    if steward.village.build_queue:
        return
    for building in steward.idle_buildings():
        if level := steward.standing(building):
            index = steward.village.buildings[building].index(level)
            steward.commands.append(DemolishBuilding(steward.village.id, building, index))
            steward.free_jobs -= 1
            return
