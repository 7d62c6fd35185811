"""Events of the market. The goods move by `resources_moved`."""

from midgard_contracts.events.base import PublicEvent, ReportEvent
from midgard_contracts.values import MarchRef, PlayerRef, Resources, VillageRef


class OfferMade(PublicEvent, frozen=True, tag="offer_made"):
    """A village holds goods and merchants ready, for whoever gives what it `wants`."""

    player: PlayerRef
    village: VillageRef
    offer: int
    gives: Resources
    wants: Resources
    merchants: int


class OfferEnded(PublicEvent, frozen=True, tag="offer_ended"):
    """An offer was `accepted`, or else withdrawn or lost with its village."""

    player: PlayerRef
    offer: int
    accepted: bool = False


class ResourcesDelivered(ReportEvent, frozen=True, tag="resources_delivered"):
    """Merchants of the player `sender` unloaded in `village`."""

    village: VillageRef
    march: MarchRef
    sender: PlayerRef
    resources: Resources


TradeEvent = OfferMade | OfferEnded | ResourcesDelivered
