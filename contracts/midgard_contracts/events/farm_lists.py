"""Events of farm lists, which are saved lists of raids."""

from msgspec import Struct

from midgard_contracts.commands.combat import FarmTarget
from midgard_contracts.events.base import OwnEvent, ReportEvent
from midgard_contracts.values import MarchRef, ServerText, Text, VillageRef


class FarmListSaved(OwnEvent, frozen=True, tag="farm_list_saved"):
    """A list is new, or has these targets in place of its old ones."""

    farm_list: int
    village: VillageRef
    name: Text
    targets: tuple[FarmTarget, ...]


class FarmListDeleted(OwnEvent, frozen=True, tag="farm_list_deleted"):
    """Its owner deleted it, or lost its village."""

    farm_list: int


class SkippedTarget(Struct, frozen=True, omit_defaults=True, gc=False):
    """`code` is that of the refusal that a `raid` on this cell would have had."""

    x: int
    y: int
    code: ServerText


class FarmListSent(ReportEvent, frozen=True, tag="farm_list_sent"):
    """These `marches` have left, and the other targets were `skipped`."""

    farm_list: int
    village: VillageRef
    marches: tuple[MarchRef, ...]
    skipped: tuple[SkippedTarget, ...]


FarmListsEvent = FarmListSaved | FarmListDeleted | FarmListSent
