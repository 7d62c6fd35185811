"""Conquest: chieftains lower a village's loyalty until it changes hands."""

from collections.abc import Generator

from midgard_contracts.commands.combat import Conquer
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.combat import LoyaltySwayed, VillageConquered
from midgard_contracts.events.villages import VillageLoyaltySet, VillageRenamed
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import WALL, ConquestRules
from midgard_contracts.state.accrual import village_loyalty_at
from midgard_contracts.state.entities import March, Site, Village
from midgard_contracts.state.protection import is_conquerable
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS
from midgard_services.game.combat.attack import muster_army
from midgard_services.game.combat.clash import clash, lower, raze_if_ruined
from midgard_services.game.combat.protection import (
    open_hostilities,
    require_attackable,
    require_lawful_landing,
)
from midgard_services.game.kernel.books import move_units
from midgard_services.game.kernel.dice import roll
from midgard_services.game.kernel.roles import count_role, of_role
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.ruin import hand_to_conqueror
from midgard_services.game.movements.marching import set_out, target_of, turn_home, unload
from midgard_services.game.villages.economy import review_economy
from midgard_services.game.villages.founding import default_name


def conquer(world: World, sender: Sender, command: Conquer) -> Events:
    _rules(world)
    village = muster_army(world, sender, command.village, command.units)
    if not count_role(world.rules, command.units, "chieftain"):
        detail = "A conquest needs a chieftain."
        raise RefusedError("requirements_not_met", detail, Facts(reason="no_chieftain"))
    target = _require_conquerable(world, world.site_at(command.x, command.y))
    require_attackable(world, sender.player, target)
    yield from open_hostilities(world, village, target, "conquer")
    yield from set_out(world, sender, command, "conquer")


def conquest_lands(world: World, march: March) -> Events:
    rules, target = _rules(world), _require_conquerable(world, target_of(world, march))
    require_lawful_landing(world, march, target)
    won = yield from clash(world, march, target)
    if won and count_role(world.rules, march.units, "chieftain"):
        has_fallen = yield from _sway(world, rules, march, target)
        if has_fallen:
            yield from _take_over(world, rules, march, target)
            return
    yield from turn_home(world, march)
    if world.rules.sieges:
        yield from raze_if_ruined(world, target)


def _sway(
    world: World, rules: ConquestRules, march: March, target: Village
) -> Generator[AnyEvent, None, bool]:
    """Returns whether no loyalty is left."""
    before = village_loyalty_at(target, rules, world.now_ms)
    barred_by = rules.building if target.level(rules.building) else ""
    after, rolls = before, []
    # Each takes at least 1, so this ends within `rules.loyalty` turns.
    for number in range(0 if barred_by else count_role(world.rules, march.units, "chieftain")):
        sides = rules.most_taken - rules.least_taken + 1
        rolls.append(rules.least_taken + roll(world.seed, f"loyalty.{number}", march.id, sides))
        if not (after := max(0, after - rolls[-1] * GRAINS)):
            break
    taken = bool(rolls) and not after
    if rolls:
        yield VillageLoyaltySet(target.player, target.id, after)
    for player in (march.player, target.player):
        yield LoyaltySwayed(
            player=player,
            march=march.id,
            attacker=march.player,
            defender=target.player,
            village=target.id,
            x=target.x,
            y=target.y,
            rolls=tuple(rolls),
            before=before // GRAINS,
            after=after // GRAINS,
            taken=taken,
            barred_by=barred_by,
        )
    return taken


def _take_over(world: World, rules: ConquestRules, march: March, target: Village) -> Events:
    former = target.player
    yield from lower(world, target, WALL, 0)
    yield from hand_to_conqueror(world, target, march)
    taken = world.villages[target.id]
    yield VillageConquered(march.player, taken.id, taken.x, taken.y, former)
    # Its old name is the former owner's text, which an erasure of their account could not reach.
    yield VillageRenamed(taken.id, default_name(len(world.players[march.player].villages) - 1))
    yield VillageLoyaltySet(march.player, taken.id, rules.loyalty_after * GRAINS)
    yield from review_economy(world, taken)
    chieftain = next(iter(of_role(world.rules, march.units, "chieftain")))
    yield from move_units(world, {chieftain: 1}, march, "conquest")
    yield from unload(world, march, taken)


def _rules(world: World) -> ConquestRules:
    if world.rules.conquest is None:
        detail = "In this world's ruleset, no village can be conquered."
        raise RefusedError("requirements_not_met", detail, Facts(reason="no_conquest"))
    return world.rules.conquest


def _require_conquerable(world: World, site: Site | None) -> Village:
    if not isinstance(site, Village) or not site.player:
        detail = "A conquest needs a village that another player owns."
        raise RefusedError("invalid_target", detail, Facts(reason="no_players_village"))
    if not is_conquerable(world, site):
        detail = "A player's first village, or their only one, cannot be conquered."
        raise RefusedError("invalid_target", detail, Facts(reason="capital"))
    return site
