"""Famine, which reaches every stack that a village feeds: at home, as guests and on the march."""

from collections import Counter

from midgard_contracts.events.villages import FamineStruck
from midgard_contracts.state.entities import Garrison, March
from midgard_contracts.state.world import World
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.game.kernel.books import move_units, settle
from midgard_services.game.kernel.rule import Events
from midgard_services.game.movements.garrisons import end_if_empty
from midgard_services.game.movements.marching import vanish
from midgard_services.game.villages.economy import stacks_fed_by


def famine_strikes(world: World, village_id: int) -> Events:
    village = world.villages[village_id]
    yield from settle(world, village)
    production = village.production.wheat
    deficit = max(0, village.upkeep - production)
    lost = world.rules.villages.famine_loss_percent * deficit
    whole = max(lost, 100 * production)
    losses = [
        (stack, {kind: round_up(count * lost, whole) for kind, count in stack.units.items()})
        for stack in stacks_fed_by(world, village)
        if lost and stack.units
    ]
    starved: Counter[str] = Counter()
    for _, dead in losses:
        starved.update(dead)
    yield FamineStruck(village.player, village.id, deficit, production, dict(starved) or None)
    for stack, dead in losses:
        yield from move_units(world, dead, stack, "famine")
        if isinstance(stack, Garrison):
            yield from end_if_empty(world, stack)
        elif isinstance(stack, March) and not stack.units:
            yield from vanish(world, stack)
