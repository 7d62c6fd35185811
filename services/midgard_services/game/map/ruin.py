"""A lost village: all that hung on it ends, and its cell is emptied or changes hands."""

from midgard_contracts.events.villages import EconomyChanged, VillageLost
from midgard_contracts.state.entities import March, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import NOTHING
from midgard_services.game.kernel.books import (
    catch_up,
    move_resources,
    move_units,
    settle,
    spill,
    stock_of,
)
from midgard_services.game.kernel.rule import Events
from midgard_services.game.map.npcs import npc_plan, tier_at
from midgard_services.game.map.oases import release
from midgard_services.game.movements.garrisons import end_if_empty, send_home
from midgard_services.game.movements.marching import vanish
from midgard_services.game.movements.offers import take_back


def raze(world: World, village: Village) -> Events:
    yield from _clear(world, village)
    yield VillageLost(village.player, village.id, village.x, village.y)


def hand_to_npc(world: World, village: Village) -> Events:
    plan = npc_plan(world.rules, tier_at(world.rules, village.x, village.y))
    yield from _clear(world, village)
    yield VillageLost(village.player, village.id, village.x, village.y, plan)
    npc = world.villages[village.id]
    yield from move_units(world, plan.units, "regrowth", npc)
    yield from move_resources(world, plan.capacity, "regrowth", npc)


def hand_to_conqueror(world: World, village: Village, march: March) -> Events:
    """The stock passes through the march, so that each player's books show it."""
    yield from _clear(world, village, heir=march)
    yield VillageLost(village.player, village.id, village.x, village.y, taken_by=march.player)


def _clear(world: World, village: Village, heir: March | None = None) -> Events:
    yield from catch_up(world, village)
    for garrison in [world.garrisons[own] for own in village.abroad]:
        yield from move_units(world, garrison.units, garrison, "ruin")
        yield from end_if_empty(world, garrison)
    for march in [world.marches[own] for own in village.marches]:
        yield from vanish(world, march)
    for garrison in [world.garrisons[guest] for guest in village.guests]:
        yield from send_home(world, garrison)
    for oasis in [world.oases[held] for held in village.oases]:
        yield from release(world, oasis)
    for offer in [world.offers[own] for own in village.offers]:
        yield from take_back(world, offer)
    yield from move_units(world, village.units, village, "ruin")
    yield from settle(world, village)
    yield from move_resources(world, stock_of(world, village), village, heir or "ruin")
    # With no capacity, the last fractions are booked as overflow.
    yield EconomyChanged(village.player, village.id, NOTHING, NOTHING, population=0)
    yield from spill(world, village)
