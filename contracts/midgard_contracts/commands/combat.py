"""Commands of the combat service."""

from midgard_contracts.commands.base import Command, SendUnits
from midgard_contracts.values import Army, BuildingKind, MarchId, VillageId


class Attack(SendUnits, frozen=True, tag="attack"):
    """Fight to the end, and carry off as much as the survivors can."""


class Raid(SendUnits, frozen=True, tag="raid"):
    """Fight with small losses, and carry off half as much as an attack."""


class Siege(SendUnits, frozen=True, tag="siege"):
    """Attack a player's village, with catapults that may take a level off `building`."""

    building: BuildingKind


class Scout(SendUnits, frozen=True, tag="scout"):
    """Send ravens, unseen, to report a village's stock, buildings and units."""


class Intercept(Command, frozen=True, tag="intercept"):
    """Meet the settler party `march` on its way, and fight its escort."""

    village: VillageId
    march: MarchId
    units: Army


CombatCommand = Attack | Raid | Siege | Scout | Intercept
