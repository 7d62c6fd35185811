"""Commands of the villages service."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.commands.base import BuildingIndex, Command
from midgard_contracts.values import (
    Amount,
    BuildingKind,
    JobId,
    OtherId,
    Resource,
    UnitKind,
    VillageId,
    VillageName,
)

Lot = Annotated[dict[Resource, Amount], Meta(min_length=1, max_length=1)]


class UpgradeBuilding(Command, frozen=True, tag="upgrade_building"):
    """Pay for a building's next level and queue the job. `index` picks among its copies."""

    village: VillageId
    building: BuildingKind
    index: BuildingIndex = 0


class CancelBuild(Command, frozen=True, tag="cancel_build"):
    """Cancel a job, and later jobs on the same building, for a partial refund."""

    village: VillageId
    job: JobId


class TrainUnits(Command, frozen=True, tag="train_units"):
    """Pay for a batch of units, which appear one by one."""

    village: VillageId
    unit: UnitKind
    count: Amount


class RenameVillage(Command, frozen=True, tag="rename_village"):
    """Give a village a new name."""

    village: VillageId
    name: Annotated[VillageName, Meta(min_length=1, max_length=40)]


class NoteActivity(Command, frozen=True, tag="note_activity"):
    """Count as active. The gateway sends this for a player who looks at their villages."""


class MakeOffer(Command, frozen=True, tag="make_offer"):
    """Offer one resource for another. The offer holds its goods and merchants until it ends."""

    village: VillageId
    gives: Lot
    wants: Lot


class AcceptOffer(Command, frozen=True, tag="accept_offer"):
    """Pay another player's offer from `village`. Both loads set out."""

    village: VillageId
    offer: OtherId


class WithdrawOffer(Command, frozen=True, tag="withdraw_offer"):
    """Take back one's own offer, with its goods and merchants."""

    offer: OtherId


VillagesCommand = (
    UpgradeBuilding
    | CancelBuild
    | TrainUnits
    | RenameVillage
    | NoteActivity
    | MakeOffer
    | AcceptOffer
    | WithdrawOffer
)
