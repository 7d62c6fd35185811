"""The views that DuckDB answers. Each names the position of its rows, read in one transaction."""

from itertools import chain
from typing import Any, Final

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from midgard_contracts import views
from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.diplomacy import alliance_with, stance
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent
from midgard_contracts.state.world import World
from midgard_contracts.values import MAX_ID, Relation, Units
from midgard_contracts.visibility import Viewer
from midgard_projections.store.database import STAMP, transaction
from midgard_projections.store.rows import Terrain
from midgard_projections.views.paging import page
from midgard_projections.views.rankings import LEADERBOARDS, is_weekly, ranking
from midgard_projections.views.standings import unranked

_POSITION_AT: Final = "SELECT max(position) FROM internal.records WHERE at_ms <= ?"

# It has the columns of `map_at`.
_PRESENT_MAP: Final = """(
    SELECT sites.*, players.name AS player_name, alliance_id, tag AS alliance_tag
    FROM internal.sites
    LEFT JOIN internal.players USING (player_id)
    LEFT JOIN (FROM internal.alliance_history WHERE stands) USING (alliance_id)
)"""
_SITES_IN_WINDOW: Final = """
    SELECT x, y, kind, oasis_type, animals, village_id, name, population, player_id, player_name,
        alliance_id, alliance_tag
    FROM {map}
    WHERE x BETWEEN {x} - {radius} AND {x} + {radius}
        AND y BETWEEN {y} - {radius} AND {y} + {radius}
"""
# DuckDB writes the JSON, so that ten thousand rows do not pass through Python.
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
_PAGE_OF_RANKING: Final = "SELECT {offset}, * FROM ({ranking}) ORDER BY rank, id OFFSET {offset}"
_PAGE_WITH_ID: Final = """
    WITH ranked AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY rank, id) - 1 AS place, * FROM ({ranking})
    ),
    start AS (SELECT place - place % {limit} AS first FROM ranked WHERE id = {id})
    SELECT first, rank, id, name, score FROM ranked, start
    WHERE place BETWEEN first AND first + {limit}
    ORDER BY place
"""
_REPORTS: Final = """
    SELECT position, at_ms, type, data
    FROM internal.reports
    WHERE player_id = ? AND position < ?
    ORDER BY position DESC, event_index DESC
    LIMIT ? OFFSET ?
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
# Whatever could end a string or a line in some reader of the dump.
_DUMP_ESCAPES: Final = {
    code: f"&#{code};"
    for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, ord("'"), ord("\\"))
}

_decode_units: Final = msgspec.json.Decoder(Units).decode
_decode_event: Final = msgspec.json.Decoder(AnyEvent).decode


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


def is_slow(query: views.Query) -> bool:
    """Whether it reads history or the whole map, and so must not hold up the rest."""
    if isinstance(query, views.LeaderboardQuery) and is_weekly(query.name):
        return True
    if isinstance(query, views.MapQuery | views.LeaderboardQuery):
        return query.at_ms is not None
    return isinstance(query, views.AtlasQuery | views.MapDumpQuery)


def map_view(
    connection: DuckDBPyConnection,
    terrain: Terrain,
    query: views.MapQuery,
    standpoint: Standpoint | None = None,
) -> views.MapView:
    """The window's cells that are on the map, in reading order."""
    grid = terrain.grid
    window = {"x": query.x, "y": query.y, "radius": query.radius}
    statement = _SITES_IN_WINDOW.format(map=_map_at(query.at_ms), **window)
    stamp, rows = _read(connection, statement, at_ms=query.at_ms)
    sites = {grid.tile(row[0], row[1]): row for row in rows}
    cells = []
    # Most cells are empty, and working them out is several times quicker than joining `terrain`.
    for tile in chain.from_iterable(grid.window(query.x, query.y, query.radius)):
        x, y = grid.cell(tile)
        zone, reserved = terrain.rules.zone_at(x, y), tile in terrain.reserved
        if site := sites.get(tile):
            cells.append(_site_view(site, zone, reserved, standpoint))
        else:
            cells.append(views.CellView(x, y, "empty", zone, reserved))
    return views.MapView(*stamp, cells)


def atlas_view(connection: DuckDBPyConnection, query: views.AtlasQuery) -> dict[str, object]:
    """What encodes as an `AtlasView`."""
    ms = MAX_ID if query.at_ms is None else query.at_ms
    statement = _ATLAS.format(map=_map_at(query.at_ms), ms=ms)
    stamp, [tables] = _read(connection, statement, at_ms=query.at_ms)
    values = (*stamp, *(msgspec.Raw(table or "[]") for table in tables))
    return dict(zip(views.AtlasView.__struct_fields__, values, strict=True))


def leaderboard_view(
    connection: DuckDBPyConnection, query: views.LeaderboardQuery, now_ms: int = 0
) -> views.LeaderboardView:
    """Equal scores share a rank, and are listed by id. `now_ms` says which week it is."""
    if query.name not in LEADERBOARDS:
        hint = suggest(query.name, LEADERBOARDS)
        raise ProblemError("not_found", f"There is no leaderboard {quoted(query.name)}. {hint}")
    ms = now_ms if query.at_ms is None else query.at_ms
    top = None if query.find else query.offset + query.limit + 1
    statement = (_PAGE_WITH_ID if query.find else _PAGE_OF_RANKING).format(
        ranking=ranking(query.name, ms, query.at_ms is None, top),
        offset=query.offset,
        limit=query.limit,
        id=query.find,
    )
    stamp, rows = _read(connection, statement, at_ms=query.at_ms)
    if query.find and not rows:
        raise unranked(query)
    paging = msgspec.structs.replace(query, offset=rows[0][0]) if rows else query
    ranked, next_offset = page([views.LeaderboardRow(*row[1:]) for row in rows], paging)
    return views.LeaderboardView(*stamp, query.name, ranked, next_offset)


def reports_view(
    connection: DuckDBPyConnection, viewer: Viewer, query: views.ReportsQuery
) -> views.ReportsView:
    before = query.before or MAX_ID
    stamp, rows = _read(connection, _REPORTS, viewer.player, before, query.limit + 1, query.offset)
    shown, next_offset = page(rows, query)
    reports = [
        views.Report(position, at_ms, tag, _decode_event(data))
        for position, at_ms, tag, data in shown
    ]
    return views.ReportsView(*stamp, reports, next_offset)


def map_dump(connection: DuckDBPyConnection) -> str:
    """`map.sql`: a line for each player or NPC village, as Travian's community tools read it."""
    _, rows = _read(connection, _VILLAGES)
    return "".join(
        f"INSERT INTO `x_world` VALUES ({tile},{x},{y},{_PLAYER_TRIBE if player else _NPC_TRIBE},"
        f"{village},'{name.translate(_DUMP_ESCAPES)}',"
        f"{player or 0},'{(owner or '').translate(_DUMP_ESCAPES)}',"
        f"{alliance or 0},'{(tag or '').translate(_DUMP_ESCAPES)}',"
        f"{population},NULL,{'TRUE' if capital else 'FALSE'},FALSE,FALSE,0);\n"
        for tile, x, y, village, name, player, owner, alliance, tag, population, capital in rows
    )


def _map_at(at_ms: int | None) -> str:
    return _PRESENT_MAP if at_ms is None else f"map_at({at_ms})"


def _site_view(
    row: tuple[Any, ...], zone: str, reserved: bool, standpoint: Standpoint | None
) -> views.CellView:
    x, y, kind, oasis_type, animals, village, name, population, player, owner, alliance, tag = row
    return views.CellView(
        x=x,
        y=y,
        kind=kind,
        zone=zone,
        reserved=reserved,
        oasis_type=oasis_type,
        animals=None if animals is None else _decode_units(animals),
        village_id=village,
        name=name,
        population=population,
        player_id=player,
        player_name=owner,
        alliance_id=alliance,
        alliance_tag=tag,
        relation=standpoint.relation(player, alliance) if standpoint and player else None,
    )


def _read(
    connection: DuckDBPyConnection, statement: str, *parameters: int, at_ms: int | None = None
) -> tuple[tuple[int, int, int], list[tuple[Any, ...]]]:
    """A view's epoch, position and time, which are the past's for a past `at_ms`, and its rows."""
    with transaction(connection):
        [(epoch, position, as_of_ms)] = connection.execute(STAMP).fetchall()
        if at_ms is not None and at_ms < as_of_ms:
            [(position,)], as_of_ms = connection.execute(_POSITION_AT, [at_ms]).fetchall(), at_ms
        return (epoch, position, as_of_ms), connection.execute(statement, parameters).fetchall()
