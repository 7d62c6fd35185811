"""Naming a village."""

from midgard_contracts.commands.villages import RenameVillage
from midgard_contracts.events.villages import VillageRenamed
from midgard_contracts.state.world import World
from midgard_services.game.kernel.guards import own_village
from midgard_services.game.kernel.rule import Events, Sender


def rename_village(world: World, sender: Sender, command: RenameVillage) -> Events:
    yield VillageRenamed(own_village(world, sender, command.village).id, command.name)
