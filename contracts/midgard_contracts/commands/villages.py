"""Commands of the villages service."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.commands.base import BuildingIndex, Command
from midgard_contracts.values import Amount, Id, Kind, Resource

Lot = Annotated[dict[Resource, Amount], Meta(min_length=1, max_length=1)]


class UpgradeBuilding(Command, frozen=True, tag="upgrade_building"):
    """Pay for a building's next level and queue the job. `index` picks among its copies."""

    village: Id
    building: Kind
    index: BuildingIndex = 0


class CancelBuild(Command, frozen=True, tag="cancel_build"):
    """Cancel a job, and later jobs on the same building, for a partial refund."""

    village: Id
    job: Id


class TrainUnits(Command, frozen=True, tag="train_units"):
    """Pay for a batch of units, which appear one by one."""

    village: Id
    unit: Kind
    count: Amount


class RenameVillage(Command, frozen=True, tag="rename_village"):
    """Give a village a new name."""

    village: Id
    name: Annotated[str, Meta(min_length=1, max_length=40)]


class NoteActivity(Command, frozen=True, tag="note_activity"):
    """Count as active. The gateway sends this for a player who looks at their villages."""


class MakeOffer(Command, frozen=True, tag="make_offer"):
    """Offer one resource for another. The offer holds its goods and merchants until it ends."""

    village: Id
    gives: Lot
    wants: Lot


class AcceptOffer(Command, frozen=True, tag="accept_offer"):
    """Pay another player's offer from `village`. Both loads set out."""

    village: Id
    offer: Id


class WithdrawOffer(Command, frozen=True, tag="withdraw_offer"):
    """Take back one's own offer, with its goods and merchants."""

    offer: Id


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
