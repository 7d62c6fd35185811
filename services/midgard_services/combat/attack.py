"""Attacks and raids."""

from midgard_contracts.commands.base import SendUnits
from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.state.entities import March, Site
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import Mission, Units
from midgard_services.combat.battle import attack_power
from midgard_services.combat.clash import clash
from midgard_services.combat.protection import open_hostilities, require_attackable
from midgard_services.kernel.rule import Events, RefusedError, Sender
from midgard_services.movements.marching import muster, set_out, target_of, turn_home


def attack(world: World, sender: Sender, command: Attack) -> Events:
    yield from _march_against(world, sender, command, "attack")


def raid(world: World, sender: Sender, command: Raid) -> Events:
    yield from _march_against(world, sender, command, "raid")


def attack_lands(world: World, march: March) -> Events:
    site = target_of(world, march)
    require_attackable(world, march.player, site)
    yield from clash(world, march, site)
    yield from turn_home(world, march)


def require_attack_power(world: World, units: Units) -> None:
    if not attack_power(world.rules, units):
        raise RefusedError("requirements_not_met", "This mission needs a unit with attack power.")


def _march_against(world: World, sender: Sender, command: SendUnits, mission: Mission) -> Events:
    village = muster(world, sender, command.village, command.units)
    require_attack_power(world, command.units)
    site = _require_foe(world.site_at(command.x, command.y))
    require_attackable(world, sender.player, site)
    yield from open_hostilities(world, village, site, mission)
    yield from set_out(world, sender, command, mission)


def _require_foe(site: Site | None) -> Site:
    if site is None or kind_of(site) not in ("player_village", "npc_village"):
        raise RefusedError("invalid_target", "Name a cell with a player's or an NPC's village.")
    return site
