"""Commands of the combat service."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from midgard_contracts.commands.base import Command, SendUnits
from midgard_contracts.values import (
    Army,
    BuildingKind,
    Coordinate,
    MarchId,
    OtherId,
    Text,
    VillageId,
)

MAX_FARM_TARGETS: Final = 100


class Attack(SendUnits, frozen=True, tag="attack"):
    """Fight to the end, and carry off as much as the survivors can."""


class Raid(SendUnits, frozen=True, tag="raid"):
    """Fight with small losses, and carry off half as much as an attack."""


class Siege(SendUnits, frozen=True, tag="siege"):
    """Attack a player's village, with catapults that shoot at `building`."""

    building: BuildingKind


class Scout(SendUnits, frozen=True, tag="scout"):
    """Send ravens, unseen, to report a village's stock, buildings and units."""


class Intercept(Command, frozen=True, tag="intercept"):
    """Meet the settler party `march` on its way, and fight its escort."""

    village: VillageId
    march: MarchId
    units: Army


class Conquer(SendUnits, frozen=True, tag="conquer"):
    """Attack a player's village with chieftains, who lower its loyalty until it changes hands."""


class FarmTarget(Struct, frozen=True, forbid_unknown_fields=True):
    """A cell to raid, and the units to send there."""

    x: Coordinate
    y: Coordinate
    units: Army


class SaveFarmList(Command, frozen=True, tag="save_farm_list"):
    """Save a list of raids from one village: a new list, or in place of `farm_list`."""

    village: VillageId
    name: Annotated[Text, Meta(min_length=1, max_length=40)]
    targets: Annotated[tuple[FarmTarget, ...], Meta(min_length=1, max_length=MAX_FARM_TARGETS)]
    farm_list: OtherId | None = None


class SendFarmList(Command, frozen=True, tag="send_farm_list"):
    """Raid each target of a list in turn, and skip those that cannot be raided now."""

    farm_list: OtherId


class DeleteFarmList(Command, frozen=True, tag="delete_farm_list"):
    """Delete a list. Raids that have left go on."""

    farm_list: OtherId


CombatMarch = Attack | Raid | Siege | Scout | Intercept | Conquer
CombatCommand = CombatMarch | SaveFarmList | SendFarmList | DeleteFarmList
