"""Commands of the villages service."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.commands.base import BuildingIndex, Command
from midgard_contracts.values import (
    Amount,
    Army,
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


class DemolishBuilding(Command, frozen=True, tag="demolish_building"):
    """Queue a job that takes one level off a building, with no refund."""

    village: VillageId
    building: BuildingKind
    index: BuildingIndex = 0


class CancelTraining(Command, frozen=True, tag="cancel_training"):
    """End a batch, for a partial refund of the units not yet made. Later batches move up."""

    village: VillageId
    batch: OtherId


class DisbandUnits(Command, frozen=True, tag="disband_units"):
    """Remove units that stand at home, with no refund."""

    village: VillageId
    units: Army


class StartVacation(Command, frozen=True, tag="start_vacation"):
    """Give notice of a vacation, in which one's villages stand still and cannot be attacked."""

    days: Amount


class EndVacation(Command, frozen=True, tag="end_vacation"):
    """Take back the notice of a vacation, or come back early."""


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
    | DemolishBuilding
    | CancelTraining
    | DisbandUnits
    | StartVacation
    | EndVacation
)
