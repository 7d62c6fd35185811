"""A village as its owner sees it."""

from msgspec import Struct

from midgard_contracts.values import Id, Resources, Units
from midgard_contracts.views.base import PagedQuery, Query, View
from midgard_contracts.views.marches import GarrisonView, MarchView
from midgard_contracts.views.market import OfferView


class JobView(Struct, frozen=True):
    """`level` is the one that it will leave. Only the running job has a `done_ms`."""

    id: int
    building: str
    index: int
    level: int
    paid: Resources
    done_ms: int | None
    demolition: bool = False


class BatchView(Struct, frozen=True):
    id: int
    building: str
    unit: str
    left: int
    next_ms: int
    done_ms: int


class HeldOasisView(Struct, frozen=True):
    x: int
    y: int
    type: str
    loyalty: int


class VillageView(View, frozen=True):
    """`production` is hourly and before `upkeep`. `buildings` gives the level of each copy.

    `famine_ms` is when units will next starve, if nothing changes. `hidden` is how much of each
    resource a looter cannot find. `loyalty` is null where no village can be conquered.
    """

    id: int
    player_id: int | None
    name: str
    x: int
    y: int
    capital: bool
    population: int
    stock: Resources
    capacity: Resources
    production: Resources
    upkeep: int
    buildings: dict[str, list[int]]
    build_queue: list[JobView]
    training_queue: list[BatchView]
    units: Units
    oases: list[HeldOasisView]
    marches: list[MarchView]
    incoming: list[MarchView]
    guests: list[GarrisonView]
    garrisons: list[GarrisonView]
    oasis_slots: int
    merchants: int
    free_merchants: int
    offers: list[OfferView]
    famine_ms: int | None
    loyalty: int | None = None
    hidden: int = 0


class VillagesView(View, frozen=True):
    """All of a player's villages, by id."""

    villages: list[VillageView]
    next_offset: int | None
    next: str | None = None


class VillagesQuery(PagedQuery, frozen=True, tag="villages"):
    pass


class VillageQuery(Query, frozen=True, tag="village"):
    id: Id
