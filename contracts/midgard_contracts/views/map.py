"""The map: a window of cells, or all that stands on it."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from midgard_contracts.values import CellKind, Coordinate, Relation, Units
from midgard_contracts.views.base import Offset, Query, View

MAX_MAP_RADIUS: Final = 50
# A window up to this radius is served from a cache, and counts as an ordinary view.
SMALL_MAP_RADIUS: Final = 15


class CellView(Struct, frozen=True, omit_defaults=True, gc=False):
    """On a held oasis, `village_id` and `player_id` name its holder. Only NPCs have a `tier`."""

    x: int
    y: int
    kind: CellKind
    zone: str
    reserved: bool
    oasis_type: str | None = None
    animals: Units | None = None
    village_id: int | None = None
    name: str | None = None
    population: int | None = None
    player_id: int | None = None
    player_name: str | None = None
    alliance_id: int | None = None
    alliance_tag: str | None = None
    relation: Relation | None = None
    tier: int | None = None


class MapView(View, frozen=True):
    cells: list[CellView]


class AtlasView(View, frozen=True):
    """All that stands on the map, in reading order. Each row is an array:

    - `alliances`: id, tag, name
    - `players`: id, name, alliance id
    - `villages`: x, y, id, player id, population, name
    - `npc_villages`: x, y, id; the one at 0, 0 is Yggdrasil
    - `oases`: x, y, type, player id, village id
    """

    alliances: list[tuple[int, str, str]]
    players: list[tuple[int, str, int | None]]
    villages: list[tuple[int, int, int, int, int, str]]
    npc_villages: list[tuple[int, int, int]]
    oases: list[tuple[int, int, str, int | None, int | None]]


class MapQuery(Query, frozen=True, tag="map"):
    x: Coordinate = 0
    y: Coordinate = 0
    radius: Annotated[int, Meta(ge=0, le=MAX_MAP_RADIUS)] = 7
    at_ms: Offset | None = None


class AtlasQuery(Query, frozen=True, tag="atlas"):
    at_ms: Offset | None = None


class MapDumpQuery(Query, frozen=True, tag="map_dump"):
    pass
