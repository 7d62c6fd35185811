"""Holding oases: which village may link one, and how one is gained and given up."""

from midgard_contracts.commands.map import ReleaseOasis
from midgard_contracts.events.oases import OasisClaimed, OasisLost, OasisReleased
from midgard_contracts.facts import Facts
from midgard_contracts.geometry import distance_squared
from midgard_contracts.ruleset.schema import OasisRules
from midgard_contracts.state.accrual import settlement
from midgard_contracts.state.allowances import oasis_slots
from midgard_contracts.state.entities import Oasis, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS
from midgard_services.game.kernel.books import move_resources, settle, stock_of
from midgard_services.game.kernel.guards import own_village
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.regrowth import await_animals
from midgard_services.game.movements.garrisons import garrisons_at, send_home
from midgard_services.game.villages.economy import review_economy


def release_oasis(world: World, sender: Sender, command: ReleaseOasis) -> Events:
    village = own_village(world, sender, command.village)
    oasis = world.site_at(command.x, command.y)
    if not isinstance(oasis, Oasis) or oasis.village != village.id:
        raise RefusedError("invalid_target", "Name the cell of an oasis that this village holds.")
    yield from release(world, oasis)


def release(world: World, oasis: Oasis) -> Events:
    village = world.villages[oasis.village]
    for garrison in garrisons_at(world, oasis):
        yield from send_home(world, garrison)
    yield from settle(world, oasis)
    yield OasisReleased(village.player, village.id, oasis.id, oasis.x, oasis.y)
    yield from review_economy(world, village)
    yield from await_animals(world, oasis)


def link(world: World, oasis: Oasis, village: Village) -> Events:
    """Nothing stands in the oasis, for the claim's battle has just been won."""
    rules, loser = world.rules.oases, world.villages.get(oasis.village)
    yield from settle(world, oasis)
    yield from move_resources(world, stock_of(world, oasis), oasis, "taming")
    yield OasisClaimed(
        village.player, village.id, oasis.id, oasis.x, oasis.y, rules.loyalty * GRAINS, oasis.player
    )
    if oasis.stock:
        yield settlement(oasis, rules, world.now_ms)
    yield from review_economy(world, village)
    if loser:
        yield OasisLost(loser.player, loser.id, oasis.x, oasis.y, village.player)
        yield from review_economy(world, loser)


def linking_village(world: World, sending: Village, oasis: Oasis) -> Village:
    """The village that a claim would link the oasis to now, or a refusal."""
    rules = world.rules.oases
    candidates, whose = [sending], "the sending village"
    if rules.links_to == "nearest_village":
        candidates = [world.villages[own] for own in world.players[sending.player].villages]
        whose = "one of your villages"
    near = [village for village in candidates if _in_reach(rules, village, oasis)]
    if not near:
        measure = "fields" if rules.reach_shape == "circle" else "cells, on both axes,"
        detail = f"The oasis must lie within {rules.reach} {measure} of {whose}."
        raise RefusedError("out_of_reach", detail, Facts(limit=rules.reach))
    free = [village for village in near if len(village.oases) < oasis_slots(rules, village)]
    if not free:
        levels = ", ".join(map(str, rules.slot_levels))
        detail = (
            f"Needs a free oasis slot in {whose}, in reach. The {rules.slot_building} gives one at"
            f" each of the levels {levels}."
        )
        raise RefusedError("no_oasis_slot", detail, Facts(building=rules.slot_building))
    # A player's villages are listed oldest first, which settles a tie.
    return min(free, key=lambda village: _squared(village, oasis))


def require_nearest_of_type(world: World, village: Village, oasis: Oasis) -> None:
    rules = world.rules.oases
    span = range(-rules.reach, rules.reach + 1)
    around = (world.site_at(village.x + dx, village.y + dy) for dx in span for dy in span)
    rivals = [o for o in around if isinstance(o, Oasis) and o.type == oasis.type and not o.player]
    nearest = min([oasis, *rivals], key=lambda rival: _squared(village, rival))
    if nearest is not oasis:
        detail = (
            f"The wild {oasis.type} oasis at {nearest.x},{nearest.y} is nearer to village"
            f" {village.id}. Claim that one first."
        )
        facts = Facts(village=village.id, x=nearest.x, y=nearest.y)
        raise RefusedError("nearer_oasis", detail, facts)


def _in_reach(rules: OasisRules, village: Village, oasis: Oasis) -> bool:
    if rules.reach_shape == "square":
        return max(abs(village.x - oasis.x), abs(village.y - oasis.y)) <= rules.reach
    return _squared(village, oasis) <= rules.reach**2


def _squared(site: Site, other: Site) -> int:
    return distance_squared(site.x, site.y, other.x, other.y)
