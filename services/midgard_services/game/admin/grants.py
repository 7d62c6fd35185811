"""What an operator may give."""

from midgard_contracts.commands.admin import GrantResources, GrantUnits, GrantVillage, SetBuilding
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.books import move_resources, move_units
from midgard_services.game.kernel.guards import any_village, playing
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.villages.economy import set_level
from midgard_services.game.villages.founding import found


def grant_village(world: World, sender: Sender, command: GrantVillage) -> Events:
    player = playing(world, command.player)
    if world.site_at(command.x, command.y):
        raise RefusedError(
            "invalid_target", f"{command.x},{command.y} is taken. Name an empty cell."
        )
    yield from found(world, player.id, sender.new_id, command.x, command.y)


def grant_resources(world: World, sender: Sender, command: GrantResources) -> Events:
    village = any_village(world, command.village)
    yield from move_resources(world, Resources.of(command.resources), "operator", village)


def grant_units(world: World, sender: Sender, command: GrantUnits) -> Events:
    yield from move_units(world, command.units, "operator", any_village(world, command.village))


def set_building(world: World, sender: Sender, command: SetBuilding) -> Events:
    village = any_village(world, command.village)
    if not village.player:
        raise RefusedError(
            "invalid_target", "An NPC's buildings are fixed. Name a player's village."
        )
    yield from set_level(world, village, command.building, command.index, command.level)
