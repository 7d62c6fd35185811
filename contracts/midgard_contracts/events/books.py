"""The only events that change an amount of resources or units, so the books always balance."""

from typing import Literal

from midgard_contracts.events.base import Event, OwnEvent, ReportEvent
from midgard_contracts.values import PlayerRef, Resources, Units, VillageRef

# A holder is an entity, named with its id. Any other account lies outside the world, and has id 0.
Holder = Literal["village", "oasis", "march", "garrison", "offer"]
Account = Literal[
    Holder,
    "founding",
    "construction",
    "training",
    "regrowth",
    "battle",
    "famine",
    "decay",
    "ruin",
    "taming",
    "hold",
    "tribute",
    "operator",
    "disbanding",
    "conquest",
]


class StockSettled(OwnEvent, frozen=True, tag="stock_settled"):
    """A stock was brought up to date. Amounts are in grains, 3,600,000 to the unit.

    `stock` is what stood before, plus `produced`, less the wheat of `upkeep`, less `overflow`.
    `starved_ms` is how long the famine clock ran meanwhile.
    """

    holder: Holder
    id: int
    stock: Resources
    produced: Resources
    upkeep: int = 0
    overflow: Resources | None = None
    starved_ms: int = 0


class Transfer(Event, frozen=True):
    """A move from one account to another, seen by the `players` who hold them."""

    players: tuple[PlayerRef, ...]
    source: Account
    source_id: int
    sink: Account
    sink_id: int


class ResourcesMoved(Transfer, frozen=True, tag="resources_moved"):
    """Whole units of resources went from a source to a sink."""

    resources: Resources


class UnitsMoved(Transfer, frozen=True, tag="units_moved"):
    """Units went from a source to a sink."""

    units: Units


class StoreOverflowed(ReportEvent, frozen=True, tag="store_overflowed"):
    """Goods came from `source`, and the village's stores could not hold them all."""

    village: VillageRef
    source: Account
    kept: Resources
    lost: Resources


BooksEvent = StockSettled | ResourcesMoved | UnitsMoved | StoreOverflowed
