"""What a village produces, holds and eats."""

from typing import Final

from midgard_contracts.events.villages import (
    BuildingChanged,
    EconomyChanged,
    UpkeepChanged,
    VillageLoyaltySet,
)
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.accrual import famine_due_ms, village_loyalty_at
from midgard_contracts.state.entities import Garrison, March, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import RESOURCES, Resources
from midgard_services.game.kernel.arithmetic import round_half_up
from midgard_services.game.kernel.books import settle, spill
from midgard_services.game.kernel.rule import Events
from midgard_services.game.villages.training_timers import keep_turn, review_timers

_NONE_OF_EACH: Final = dict.fromkeys(RESOURCES, 0)


def set_level(world: World, village: Village, building: str, index: int, level: int) -> Events:
    conquest = world.rules.conquest
    if conquest and building == conquest.building and village.loyalty is not None:
        # Its level sets how fast loyalty grows.
        loyalty = village_loyalty_at(village, conquest, world.now_ms)
        yield VillageLoyaltySet(village.player, village.id, loyalty)
    yield BuildingChanged(village.player, village.id, building, index, level)
    yield from review_economy(world, village)


def review_economy(world: World, village: Village) -> Events:
    """Follow a change in a village's buildings, oases or bonuses."""
    economy = _economy(world, village)
    if economy != (village.production, village.capacity, village.population):
        yield from settle(world, village)
        yield EconomyChanged(village.player, village.id, *economy)
        yield from spill(world, village)


def review_upkeep(world: World, village: Village) -> Events:
    """Follow any change to a village: what it eats, and when famine will next strike it."""
    if (upkeep := _upkeep(world, village)) != village.upkeep:
        was_training = bool(village.batches)
        yield from settle(world, village)
        if was_training:  # Settling has put the ready units on record.
            upkeep = _upkeep(world, village)
        if upkeep != village.upkeep:
            yield UpkeepChanged(village.player, village.id, upkeep)
    famine_ms = famine_due_ms(village, world.rules, world.now_ms)
    if famine_ms != world.agenda.due_ms("famine", village.id):
        yield from keep_turn(world, village, famine_ms)
        yield TimerSet("famine", village.id, famine_ms)
    yield from review_timers(world, village)


def stacks_fed_by(world: World, village: Village) -> list[Village | Garrison | March]:
    stacks: list[Village | Garrison | March] = [village]
    for guest in village.guests:
        stacks.append(world.garrisons[guest])
    for march in village.marches:
        stacks.append(world.marches[march])
    return stacks


def _upkeep(world: World, village: Village) -> int:
    if world.players[village.player].is_away:
        return 0
    spare = village.production.wheat - world.rules.villages.spare_wheat
    upkeep = village.population if village.population <= spare else max(0, spare)
    kinds = world.rules.units
    for stack in stacks_fed_by(world, village):
        for kind, count in stack.units.items():
            upkeep += kinds[kind].upkeep * count
    return upkeep


def _economy(world: World, village: Village) -> tuple[Resources, Resources, int]:
    rules = world.rules
    output, capacity = dict(_NONE_OF_EACH), dict(_NONE_OF_EACH)
    percent = dict.fromkeys(RESOURCES, 100 + _beginner_percent(world, village))
    population = 0
    for name, levels in village.buildings.items():
        building = rules.buildings[name]
        effect = bare = 0
        for level in levels:
            if level:
                figures = building.levels[level]
                effect += figures.effect
                population += figures.population
            else:
                bare += 1
        if building.produces:
            output[building.produces] += effect + bare * rules.villages.bare_field_output
        if building.refines:
            percent[building.refines] += effect
        for resource in building.stores:
            capacity[resource] += effect
    for oasis_id in village.oases:
        for resource, bonus in rules.oases.types[world.oases[oasis_id].type].bonus_percent.items():
            percent[resource] += bonus
    if world.players[village.player].is_away:
        output = _NONE_OF_EACH
    return (
        Resources(*[round_half_up(output[each] * percent[each], 100) for each in RESOURCES]),
        Resources(*[capacity[each] or rules.villages.bare_capacity for each in RESOURCES]),
        population,
    )


def _beginner_percent(world: World, village: Village) -> int:
    is_beginner = village.capital and world.now_ms < world.players[village.player].bonus_until_ms
    return world.rules.beginners.bonus_percent if is_beginner else 0
