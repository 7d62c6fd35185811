"""What a player must know of a cell before they march on it, and their farm lists."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.state.farm_lists import RaidResult
from midgard_contracts.values import CellKind, Coordinate, Id, Units
from midgard_contracts.views.base import Query, View


class ProtectionView(Struct, frozen=True):
    """Why a cell cannot be attacked. A small player's protection has no `until_ms`."""

    reason: Literal["shield", "small", "vacation"]
    until_ms: int | None


class TargetView(View, frozen=True):
    """`next_attack_ms` and `next_raid_ms` are for the asked `village`, and null if it may now.

    The populations and `at_war` are the inputs of a battle quote for the viewer.
    """

    x: int
    y: int
    kind: CellKind
    player_id: int | None
    tier: int | None
    protection: ProtectionView | None
    conquerable: bool
    next_attack_ms: int | None
    next_raid_ms: int | None
    attacker_population: int | None
    defender_population: int | None
    at_war: bool


class TargetQuery(Query, frozen=True, tag="target"):
    x: Coordinate
    y: Coordinate
    village: Id | None = None


class FarmView(Struct, frozen=True):
    """`skipped` is the code for which the last sending left it out.

    `next_raid_ms` is null if neither a limit nor a protection with a known end stands in the way.
    """

    x: int
    y: int
    units: Units
    last: RaidResult | None
    skipped: str | None
    next_raid_ms: int | None
    protection: ProtectionView | None


class FarmListView(Struct, frozen=True):
    id: int
    village_id: int
    name: str
    targets: list[FarmView]


class FarmListsView(View, frozen=True):
    lists: list[FarmListView]


class FarmListsQuery(Query, frozen=True, tag="farm_lists"):
    pass
