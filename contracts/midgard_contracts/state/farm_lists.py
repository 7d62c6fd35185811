"""Farm lists, with what last came of each of their targets."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.state.entities import Entity
from midgard_contracts.values import Resources, Units


class RaidResult(Struct, frozen=True, omit_defaults=True, gc=False):
    """How a raid came out, as far as the raider knows. One that `turned_back` has a `code`."""

    at_ms: int
    outcome: Literal["won", "lost", "turned_back"]
    losses: Units | None = None
    loot: Resources | None = None
    code: str | None = None


class Farm(Struct, omit_defaults=True, gc=False):
    """`skipped` is the code for which the list's last sending left this target out."""

    x: int
    y: int
    units: Units
    last: RaidResult | None = None
    skipped: str | None = None


class FarmList(Entity):
    """`farms` are by tile, in the order in which they are raided."""

    player: int
    village: int
    name: str
    farms: dict[int, Farm]
