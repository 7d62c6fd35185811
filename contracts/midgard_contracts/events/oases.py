"""Events of oases: who holds them, and how firmly."""

from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent


class OasisClaimed(PublicEvent, frozen=True, tag="oasis_claimed"):
    """An oasis is linked to `village`, at `loyalty` in grains. It was wild, or `taken_from`'s."""

    player: int
    village: int
    oasis: int
    x: int
    y: int
    loyalty: int
    taken_from: int = 0


class OasisReleased(PublicEvent, frozen=True, tag="oasis_released"):
    """An oasis that `village` held is wild again."""

    player: int
    village: int
    oasis: int
    x: int
    y: int


class LoyaltyLowered(OwnEvent, frozen=True, tag="loyalty_lowered"):
    """A won claim left a held oasis with this `loyalty`, in grains."""

    oasis: int
    loyalty: int


class OasisLooted(OwnEvent, frozen=True, tag="oasis_looted"):
    """A village was looted through one of its oases, which closes that way for a while."""

    village: int
    oasis: int


class OasisLost(ReportEvent, frozen=True, tag="oasis_lost"):
    """The player `taken_by` took an oasis from `village`."""

    village: int
    x: int
    y: int
    taken_by: int


class ClaimFailed(ReportEvent, frozen=True, tag="claim_failed"):
    """A claim won its battle, but could not link the oasis."""

    march: int
    x: int
    y: int
    code: str
    detail: str


OasesEvent = OasisClaimed | OasisReleased | LoyaltyLowered | OasisLooted | OasisLost | ClaimFailed
