"""What the world sees of holds."""

from typing import Annotated, Literal

from midgard_contracts.events.base import Event, OwnEvent, ReportEvent
from midgard_contracts.revisions import Since
from midgard_contracts.values import HoldRef, Resources, VillageRef

Ending = Literal["won", "lost", "village_lost", "round_over", "banned"]


class HoldFounded(OwnEvent, frozen=True, tag="hold_founded"):
    hold: HoldRef
    village: VillageRef


class TributePaid(ReportEvent, frozen=True, tag="tribute_paid"):
    """A razed stronghold has paid, once and for good. The village had no room for `lost`."""

    hold: HoldRef
    village: VillageRef
    stronghold: int
    lost: Annotated[Resources | None, Since(2)] = None


class HoldEnded(ReportEvent, frozen=True, tag="hold_ended"):
    hold: HoldRef
    ending: Ending


# Release 1 does not know this tag, so each of its readers stops here. Its holds service decodes
# only some records, among them those with a tag that begins with `hold_`.
class HoldRulesRevised(Event, frozen=True, tag="hold_rules_revised"):
    """Each hold moves to this revision of the rules with its next record."""

    revision: int


HoldsEvent = HoldFounded | TributePaid | HoldEnded | HoldRulesRevised
