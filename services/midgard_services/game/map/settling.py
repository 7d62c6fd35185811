"""Settlers, who found villages."""

from midgard_contracts.commands.map import FoundVillage
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_contracts.values import Units
from midgard_services.game.kernel.books import move_units
from midgard_services.game.kernel.guards import require_buildings
from midgard_services.game.kernel.roles import count_role, of_role
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import muster, set_out, unload
from midgard_services.game.villages.founding import found


def found_village(world: World, sender: Sender, command: FoundVillage) -> Events:
    rules = world.rules
    village = muster(world, sender, command.village, command.units)
    require_buildings(village, rules.settling.needs, "Founding a village")
    _require_settlers(rules, command.units)
    if count_role(rules, command.units, "ram") or count_role(rules, command.units, "catapult"):
        detail = "An escort must have no rams or catapults."
        raise RefusedError("requirements_not_met", detail, Facts(reason="engines_in_escort"))
    _require_free(world, command.x, command.y)
    yield from set_out(world, sender, command, "found_village")


def settlers_land(world: World, march: March) -> Events:
    _require_free(world, march.x, march.y)
    # Famine may have taken some on the way.
    _require_settlers(world.rules, march.units)
    village_id = march.id + 1
    yield from move_units(world, of_role(world.rules, march.units, "settler"), march, "founding")
    yield from found(world, march.player, village_id, march.x, march.y)
    yield from unload(world, march, world.villages[village_id])


def _require_settlers(rules: Ruleset, units: Units) -> None:
    if (count := count_role(rules, units, "settler")) != (needed := rules.settling.settlers):
        detail = f"Founding a village needs exactly {needed} settlers, not {count}."
        raise RefusedError("requirements_not_met", detail, Facts(reason="settlers", limit=needed))


def _require_free(world: World, x: int, y: int) -> None:
    taken = world.site_at(x, y)
    if taken or world.grid.tile(x, y) in world.reserved_tiles:
        state = "taken" if taken else "reserved for new players"
        detail = f"{x},{y} is {state}. Settlers need an empty cell that is not reserved."
        facts = Facts(reason="taken" if taken else "reserved", x=x, y=y)
        raise RefusedError("invalid_target", detail, facts)
