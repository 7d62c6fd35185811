"""Events of the market. The goods move by `resources_moved`."""

from midgard_contracts.events.base import PublicEvent, ReportEvent
from midgard_contracts.values import Resources


class OfferMade(PublicEvent, frozen=True, tag="offer_made"):
    """A village holds goods and merchants ready, for whoever gives what it `wants`."""

    player: int
    village: int
    offer: int
    gives: Resources
    wants: Resources
    merchants: int


class OfferEnded(PublicEvent, frozen=True, tag="offer_ended"):
    """An offer was `accepted`, or else withdrawn or lost with its village."""

    player: int
    offer: int
    accepted: bool = False


class ResourcesDelivered(ReportEvent, frozen=True, tag="resources_delivered"):
    """Merchants of the player `sender` unloaded in `village`."""

    village: int
    march: int
    sender: int
    resources: Resources


TradeEvent = OfferMade | OfferEnded | ResourcesDelivered
