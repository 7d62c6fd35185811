"""The views that DuckDB answers. Each names the position of its rows, read in one transaction."""

from typing import Any, Final, get_args

import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts import views
from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent
from midgard_contracts.values import MAX_ID, Units
from midgard_contracts.visibility import Viewer
from midgard_projections.database import transaction
from midgard_projections.paging import page
from midgard_projections.rows import Terrain

LEADERBOARDS: Final[tuple[str, ...]] = get_args(views.LeaderboardName)

_HEAD: Final = "SELECT epoch, position, at_ms FROM internal.head"

_SITES_IN_WINDOW: Final = """
    SELECT tile, kind, oasis_type, animals, village_id, sites.name, sites.population,
        player_id, players.name
    FROM internal.sites LEFT JOIN internal.players USING (player_id)
    WHERE x BETWEEN ? AND ? AND y BETWEEN ? AND ?
"""
_RANKING: Final = """
    SELECT rank() OVER (ORDER BY {score} DESC), player_id, name, {score}
    FROM internal.players
    WHERE villages > 0
    ORDER BY {score} DESC, player_id
    LIMIT ? OFFSET ?
"""
_REPORTS: Final = """
    SELECT position, at_ms, type, data
    FROM internal.reports
    WHERE player_id = ? AND position < ?
    ORDER BY position DESC, event_index DESC
    LIMIT ? OFFSET ?
"""
_VILLAGES: Final = """
    SELECT tile, x, y, village_id, sites.name, player_id, players.name, sites.population, capital
    FROM internal.sites LEFT JOIN internal.players USING (player_id)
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


def map_view(
    connection: DuckDBPyConnection, terrain: Terrain, query: views.MapQuery
) -> views.MapView:
    """The window's cells that are on the map, in reading order."""
    grid = terrain.grid
    west, east = _span(query.x, query.radius, grid.radius)
    south, north = _span(query.y, query.radius, grid.radius)
    stamp, rows = _read(connection, _SITES_IN_WINDOW, west, east, south, north)
    sites = {row[0]: row for row in rows}
    cells = []
    # Most cells are empty, and working them out is several times quicker than joining `terrain`.
    for y in range(north, south - 1, -1):
        for tile, x in enumerate(range(west, east + 1), grid.tile(west, y)):
            zone, reserved = terrain.rules.zone_at(x, y), tile in terrain.reserved
            if site := sites.get(tile):
                _, kind, oasis_type, animals, *owners = site
                herd = None if animals is None else _decode_units(animals)
                cells.append(views.CellView(x, y, kind, zone, reserved, oasis_type, herd, *owners))
            else:
                cells.append(views.CellView(x, y, "empty", zone, reserved))
    return views.MapView(*stamp, cells)


def leaderboard_view(
    connection: DuckDBPyConnection, query: views.LeaderboardQuery
) -> views.LeaderboardView:
    """The players who have a village. Equal scores share a rank, and are listed by id."""
    if query.name not in LEADERBOARDS:
        hint = suggest(query.name, LEADERBOARDS)
        raise ProblemError("not_found", f"There is no leaderboard {quoted(query.name)}. {hint}")
    ranking = _RANKING.format(score=query.name)
    stamp, rows = _read(connection, ranking, query.limit + 1, query.offset)
    ranked, next_offset = page([views.LeaderboardRow(*row) for row in rows], query)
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
        f"0,'',{population},NULL,{'TRUE' if capital else 'FALSE'},FALSE,FALSE,0);\n"
        for tile, x, y, village, name, player, owner, population, capital in rows
    )


def _span(middle: int, radius: int, edge: int) -> tuple[int, int]:
    return max(middle - radius, -edge), min(middle + radius, edge)


def _read(
    connection: DuckDBPyConnection, statement: str, *parameters: int
) -> tuple[tuple[int, int, int], list[tuple[Any, ...]]]:
    """A view's epoch, position and time, and its rows."""
    with transaction(connection):
        [(epoch, position, at_ms)] = connection.execute(_HEAD).fetchall()
        return (epoch, position, at_ms), connection.execute(statement, parameters).fetchall()
