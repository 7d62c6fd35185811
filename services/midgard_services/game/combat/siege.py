"""Sieges, which take levels off buildings and raze villages."""

from functools import partial

from midgard_contracts.commands.combat import Siege
from midgard_contracts.events.combat import Bombardment
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import March, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Units
from midgard_services.game.combat.attack import muster_army
from midgard_services.game.combat.clash import clash, lower, raze_if_ruined
from midgard_services.game.combat.protection import (
    open_hostilities,
    require_attackable,
    require_lawful_landing,
)
from midgard_services.game.kernel.dice import roll
from midgard_services.game.kernel.roles import count_role
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import set_out, target_of, turn_home


def siege(world: World, sender: Sender, command: Siege) -> Events:
    village = muster_army(world, sender, command.village, command.units)
    if not count_role(world.rules, command.units, "catapult"):
        detail = "A siege needs a catapult."
        raise RefusedError("requirements_not_met", detail, Facts(reason="no_catapult"))
    target = _require_besiegeable(world.site_at(command.x, command.y))
    require_attackable(world, sender.player, target)
    yield from open_hostilities(world, village, target, "siege")
    yield from set_out(world, sender, command, "siege", command.building)


def siege_lands(world: World, march: March) -> Events:
    target = _require_besiegeable(target_of(world, march))
    require_lawful_landing(world, march, target)
    # With lasting sieges, the clash itself does the damage, whoever wins.
    bombard = None if world.rules.sieges else partial(_bombardment, world, march, target)
    won = yield from clash(world, march, target, bombard)
    if won and bombard and bombard(march.units).hit:
        yield from lower(world, target, march.building, target.level(march.building) - 1)
    yield from turn_home(world, march)
    if won or not bombard:
        yield from raze_if_ruined(world, target)


def _bombardment(world: World, march: March, target: Village, survivors: Units) -> Bombardment:
    combat = world.rules.combat
    catapults = count_role(world.rules, survivors, "catapult")
    chance = min(combat.most_siege_chance_percent, combat.catapult_chance_percent * catapults)
    rolled = roll(world.seed, "siege", march.id, 100)
    hit = rolled < chance and target.level(march.building) > 0
    return Bombardment(march.building, chance, rolled, hit)


def _require_besiegeable(site: Site | None) -> Village:
    if not isinstance(site, Village) or not site.player:
        detail = "A siege needs a village that another player owns."
        raise RefusedError("invalid_target", detail, Facts(reason="no_players_village"))
    return site
