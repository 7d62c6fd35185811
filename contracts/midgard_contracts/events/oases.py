"""Events of oases: who holds them, and how firmly."""

from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent
from midgard_contracts.values import MarchRef, PlayerRef, ServerText, VillageRef


class OasisClaimed(PublicEvent, frozen=True, tag="oasis_claimed"):
    """An oasis is linked to `village`, at `loyalty` in grains. It was wild, or `taken_from`'s."""

    player: PlayerRef
    village: VillageRef
    oasis: int
    x: int
    y: int
    loyalty: int
    taken_from: PlayerRef = 0


class OasisReleased(PublicEvent, frozen=True, tag="oasis_released"):
    """An oasis that `village` held is wild again."""

    player: PlayerRef
    village: VillageRef
    oasis: int
    x: int
    y: int


class LoyaltyLowered(OwnEvent, frozen=True, tag="loyalty_lowered"):
    """A won claim left a held oasis with this `loyalty`, in grains."""

    oasis: int
    loyalty: int


class OasisLooted(OwnEvent, frozen=True, tag="oasis_looted"):
    """A village was looted through one of its oases, which closes that way for a while."""

    village: VillageRef
    oasis: int


class OasisLost(ReportEvent, frozen=True, tag="oasis_lost"):
    """The player `taken_by` took an oasis from `village`."""

    village: VillageRef
    x: int
    y: int
    taken_by: PlayerRef


class ClaimFailed(ReportEvent, frozen=True, tag="claim_failed"):
    """A claim won its battle, but could not link the oasis."""

    march: MarchRef
    x: int
    y: int
    code: ServerText
    detail: ServerText


OasesEvent = OasisClaimed | OasisReleased | LoyaltyLowered | OasisLooted | OasisLost | ClaimFailed
