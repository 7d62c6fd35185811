"""Attacks and raids."""

from midgard_contracts.commands.base import SendUnits
from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import March, Site, Village
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import DAY_MS, Mission, Units
from midgard_services.game.combat.battle import attack_power
from midgard_services.game.combat.clash import clash, raze_if_ruined
from midgard_services.game.combat.protection import (
    open_hostilities,
    require_attackable,
    require_lawful_landing,
)
from midgard_services.game.combat.yggdrasil import take_yggdrasil
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import muster, set_out, target_of, turn_home


def attack(world: World, sender: Sender, command: Attack) -> Events:
    yield from _march_against(world, sender, command, "attack")


def raid(world: World, sender: Sender, command: Raid) -> Events:
    yield from _march_against(world, sender, command, "raid")


def attack_lands(world: World, march: March) -> Events:
    site = target_of(world, march)
    require_lawful_landing(world, march, site)
    won = yield from clash(world, march, site)
    if won and kind_of(site) == "yggdrasil":
        yield from take_yggdrasil(world, march)
        return
    yield from turn_home(world, march)
    if world.rules.sieges and march.mission == "attack":
        yield from raze_if_ruined(world, site)


def muster_army(world: World, sender: Sender, village_id: int, units: Units) -> Village:
    """The sender's village, if it can send these units, and they can fight."""
    village = muster(world, sender, village_id, units)
    if not attack_power(world.rules, units):
        detail = "This mission needs a unit with attack power."
        raise RefusedError("requirements_not_met", detail, Facts(reason="no_attack_power"))
    return village


def _march_against(world: World, sender: Sender, command: SendUnits, mission: Mission) -> Events:
    village = muster_army(world, sender, command.village, command.units)
    site = _require_target(world, world.site_at(command.x, command.y), mission)
    require_attackable(world, sender.player, site)
    yield from open_hostilities(world, village, site, mission)
    yield from set_out(world, sender, command, mission)


def _require_target(world: World, site: Site | None, mission: Mission) -> Site:
    if site is None:
        detail = "Name a cell with a village or an oasis."
        raise RefusedError("invalid_target", detail, Facts(reason="empty_cell"))
    if kind_of(site) == "yggdrasil":
        if mission != "attack":
            detail = "Yggdrasil takes only an `attack`."
            raise RefusedError("invalid_target", detail, Facts(reason="yggdrasil"))
        if world.now_ms < (opens_ms := world.rules.yggdrasil.opens_on_day * DAY_MS):
            detail = f"Yggdrasil is locked until {moment(opens_ms)}."
            raise RefusedError("yggdrasil_locked", detail, Facts(until_ms=opens_ms))
    return site
