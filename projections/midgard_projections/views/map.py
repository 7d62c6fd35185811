"""The map, as DuckDB has it: a window, the atlas, and the dump for community tools."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, Final

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts import views
from midgard_contracts.diplomacy import alliance_with, stance
from midgard_contracts.state.world import World
from midgard_contracts.values import MAX_ID, Relation, Units
from midgard_contracts.visibility import Viewer
from midgard_projections.store.rows import Terrain
from midgard_projections.views.reading import Stamp, read

# The cells that are not empty, by tile, with no viewer's `relation`.
Sites = Mapping[int, views.CellView]

# It has the columns of `map_at`.
_PRESENT_MAP: Final = """(
    SELECT sites.*, players.name AS player_name, alliance_id, tag AS alliance_tag
    FROM internal.sites
    LEFT JOIN internal.players USING (player_id)
    LEFT JOIN (
        SELECT alliance_id, arg_max(tag, position) AS tag FROM internal.alliance_history GROUP BY 1
    ) USING (alliance_id)
)"""
_COLUMNS: Final = """
    kind, oasis_type, animals, village_id, name, population, player_id, player_name, alliance_id,
    alliance_tag, tier
"""
_SITES_IN_WINDOW: Final = f"""
    SELECT x, y, {_COLUMNS} FROM {{map}}
    WHERE x BETWEEN {{x}} - {{radius}} AND {{x}} + {{radius}}
        AND y BETWEEN {{y}} - {{radius}} AND {{y}} + {{radius}}
"""
# The cells whose own row, or whose owner's name or alliance, may have changed since a position.
_CHANGED_SITES: Final = f"""
    SELECT x, y, {_COLUMNS} FROM (
        SELECT DISTINCT x, y FROM internal.site_history WHERE position > {{since}}
        UNION SELECT x, y FROM internal.sites WHERE {{owners_changed}} AND player_id IS NOT NULL
    ) LEFT JOIN {_PRESENT_MAP} USING (x, y)
"""
# DuckDB writes the JSON, so that ten thousand rows do not pass through Python.
_ATLAS_ROWS: Final[tuple[type[msgspec.Struct], ...]] = (
    views.AtlasAlliance,
    views.AtlasPlayer,
    views.AtlasVillage,
    views.AtlasNpcVillage,
    views.AtlasOasis,
)
_ATLAS: Final = """
    WITH map AS MATERIALIZED (FROM {map})
    SELECT
        (SELECT to_json(list(json_array(alliance_id, tag, name) ORDER BY alliance_id))
            FROM alliances_at({ms})),
        (SELECT to_json(list(json_array(player_id, player_name, alliance_id) ORDER BY player_id))
            FROM (SELECT DISTINCT player_id, player_name, alliance_id FROM map)
            WHERE player_id IS NOT NULL),
        (SELECT to_json(list(
            json_array(x, y, village_id, player_id, population, name) ORDER BY -y, x
        )) FROM map WHERE kind = 'player_village'),
        (SELECT to_json(list(json_array(x, y, village_id) ORDER BY -y, x))
            FROM map WHERE kind IN ('npc_village', 'yggdrasil')),
        (SELECT to_json(list(json_array(x, y, oasis_type, player_id, village_id) ORDER BY -y, x))
            FROM map WHERE kind = 'oasis')
"""
_VILLAGES: Final = f"""
    SELECT tile, x, y, village_id, name, player_id, player_name, alliance_id, alliance_tag,
        population, capital
    FROM {_PRESENT_MAP}
    WHERE kind IN ('player_village', 'npc_village')
    ORDER BY tile
"""

_PLAYER_TRIBE: Final = 9
_NPC_TRIBE: Final = 5
# The dumps that community tools know give NPC villages an owner with this id.
_NPC_OWNER: Final = 1, "Jotuns"
# Whatever could end a string or a line in some reader of the dump.
_DUMP_ESCAPES: Final = {
    code: f"&#{code};"
    for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, ord("'"), *b'\\&"')
}

_decode_units: Final = msgspec.json.Decoder(Units).decode


class Standpoint(Struct, frozen=True):
    """How a player stands to each alliance. It is a copy, which another thread may read."""

    player: int
    stances: dict[int, Relation]

    @classmethod
    def of(cls, world: World, viewer: Viewer) -> "Standpoint | None":
        own = alliance_with(world, viewer.player)
        others = (own.id, *own.treaties) if own else ()
        stances: dict[int, Relation] = {other: stance(own, other) for other in others}
        return cls(viewer.player, stances) if viewer.player else None

    def relation(self, player: int, alliance: int | None) -> Relation:
        return "own" if player == self.player else self.stances.get(alliance or 0, "neutral")


def map_view(
    connection: DuckDBPyConnection,
    terrain: Terrain,
    query: views.MapQuery,
    standpoint: Standpoint | None = None,
) -> views.MapView:
    window = {"x": query.x, "y": query.y, "radius": query.radius}
    statement = _SITES_IN_WINDOW.format(map=_map_at(query.at_ms), **window)
    stamp, rows = read(connection, statement, at_ms=query.at_ms)
    sites = {terrain.grid.tile(row[0], row[1]): _site_view(terrain, row) for row in rows}
    return window_view(stamp, sites, terrain, query, standpoint)


def changed_sites(
    connection: DuckDBPyConnection, terrain: Terrain, since: int, owners_changed: bool
) -> tuple[Stamp, Sites]:
    """What a cache of the sites must take over to get from the position `since` to the rows'."""
    statement = _CHANGED_SITES.format(since=since, owners_changed=owners_changed)
    stamp, rows = read(connection, statement)
    return stamp, {terrain.grid.tile(row[0], row[1]): _site_view(terrain, row) for row in rows}


def window_view(
    stamp: Stamp,
    sites: Sites,
    terrain: Terrain,
    query: views.MapQuery,
    standpoint: Standpoint | None,
) -> views.MapView:
    """The window's cells that are on the map, in reading order."""
    grid, cells = terrain.grid, []
    # Most cells are empty, and working them out is several times quicker than joining `terrain`.
    for tile in chain.from_iterable(grid.window(query.x, query.y, query.radius)):
        if (cell := sites.get(tile)) is None:
            x, y = grid.cell(tile)
            cell = views.CellView(
                x, y, "empty", terrain.rules.zone_at(x, y), tile in terrain.reserved
            )
        elif standpoint and cell.player_id:
            cell = replace(cell, relation=standpoint.relation(cell.player_id, cell.alliance_id))
        cells.append(cell)
    return views.MapView(*stamp, cells)


def atlas_view(connection: DuckDBPyConnection, query: views.AtlasQuery) -> dict[str, object]:
    """What encodes as an `AtlasView`, or as a `NamedAtlasView` if the query asks for one."""
    ms = MAX_ID if query.at_ms is None else query.at_ms
    statement = _ATLAS.format(map=_map_at(query.at_ms), ms=ms)
    stamp, [tables] = read(connection, statement, at_ms=query.at_ms)
    arrays = [table or "[]" for table in tables]
    is_named = isinstance(query, views.NamedAtlasQuery)
    values = (*stamp, *(map(_named, _ATLAS_ROWS, arrays) if is_named else map(msgspec.Raw, arrays)))
    return dict(zip(views.AtlasView.__struct_fields__, values, strict=True))


def _named(row_type: type[msgspec.Struct], arrays: str) -> list[msgspec.Struct]:
    return [row_type(*values) for values in msgspec.json.decode(arrays)]


def map_dump(connection: DuckDBPyConnection) -> str:
    """`map.sql`: a line for each player or NPC village, as Travian's community tools read it."""
    return "".join(_dump_line(*row) for row in read(connection, _VILLAGES)[1])


def _dump_line(*row: Any) -> str:
    tile, x, y, village, name, player, owner, alliance, tag, population, capital = row
    tribe, (player, owner) = (
        (_PLAYER_TRIBE, (player, owner)) if player else (_NPC_TRIBE, _NPC_OWNER)
    )
    name, owner, tag = ((text or "").translate(_DUMP_ESCAPES) for text in (name, owner, tag))
    return (
        f"INSERT INTO `x_world` VALUES ({tile},{x},{y},{tribe},{village},'{name}',"
        f"{player},'{owner}',{alliance or 0},'{tag}',{population},NULL,"
        f"{'TRUE' if capital else 'FALSE'},FALSE,FALSE,0);\n"
    )


def _map_at(at_ms: int | None) -> str:
    return _PRESENT_MAP if at_ms is None else f"map_at({at_ms})"


def _site_view(terrain: Terrain, row: tuple[Any, ...]) -> views.CellView:
    (
        x,
        y,
        kind,
        oasis_type,
        animals,
        village,
        name,
        population,
        player,
        owner,
        alliance,
        tag,
        tier,
    ) = row
    return views.CellView(
        x=x,
        y=y,
        kind=kind or "empty",
        zone=terrain.rules.zone_at(x, y),
        reserved=terrain.grid.tile(x, y) in terrain.reserved,
        oasis_type=oasis_type,
        animals=None if animals is None else _decode_units(animals),
        village_id=village,
        name=name,
        population=population,
        player_id=player,
        player_name=owner,
        alliance_id=alliance,
        alliance_tag=tag,
        tier=tier,
    )
