"""The offers on the market."""

from msgspec import Struct

from midgard_contracts.values import Resources
from midgard_contracts.views.base import PagedQuery, View


class OfferView(Struct, frozen=True):
    """The village at `x`, `y` gives one resource to whoever sends what it `wants`."""

    id: int
    player_id: int
    village_id: int
    x: int
    y: int
    gives: Resources
    wants: Resources


class OffersView(View, frozen=True):
    """Oldest first."""

    offers: list[OfferView]
    next_offset: int | None
    next: str | None = None


class OffersQuery(PagedQuery, frozen=True, tag="offers"):
    pass
