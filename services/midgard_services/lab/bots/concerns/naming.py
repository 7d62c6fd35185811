"""Giving a new village a name of its own."""

from midgard_contracts.commands.villages import RenameVillage
from midgard_services.lab.bots.names import village_name
from midgard_services.lab.bots.steward import Steward


def name_village(steward: Steward) -> None:
    buildings = steward.rules.buildings
    if all(max(levels) == buildings[kind].start_level for kind, levels in steward.levels.items()):
        steward.commands.append(RenameVillage(steward.village.id, village_name(steward.chance)))
