"""Events of the market. The goods move by `resources_moved`."""

from typing import Annotated

from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent
from midgard_contracts.revisions import Since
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
    """An offer was `accepted`, or else withdrawn, looted or lost with its village."""

    player: PlayerRef
    offer: int
    accepted: bool = False


class ResourcesDelivered(ReportEvent, frozen=True, tag="resources_delivered"):
    """Merchants of the player `sender` unloaded in `village`, which had no room for `lost`."""

    village: VillageRef
    march: MarchRef
    sender: PlayerRef
    resources: Resources
    lost: Annotated[Resources | None, Since(2)] = None


class ShipmentCounted(OwnEvent, frozen=True, tag="shipment_counted"):
    """A protected player has been sent this `total` today, with or no longer with the `march`."""

    march: MarchRef
    total: int


TradeEvent = OfferMade | OfferEnded | ResourcesDelivered | ShipmentCounted
