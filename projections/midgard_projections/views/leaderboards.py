"""A page of a leaderboard, as DuckDB ranks it."""

from typing import Final

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import LeaderboardQuery, LeaderboardRow, LeaderboardView
from midgard_projections.views.paging import cursor_in, cut
from midgard_projections.views.rankings import LEADERBOARDS, ranking
from midgard_projections.views.reading import read

_PAGE: Final = """
    SELECT {offset}, * FROM ({ranking}) WHERE {after}
    ORDER BY rank, id LIMIT {limit} + 1 OFFSET {offset}
"""
_PAGE_WITH_ID: Final = """
    WITH ranked AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY rank, id) - 1 AS place, * FROM ({ranking})
    ),
    start AS (SELECT place - place % {limit} AS first FROM ranked WHERE id = {id})
    SELECT first, rank, id, name, score FROM ranked, start
    WHERE place BETWEEN first AND first + {limit}
    ORDER BY place
"""


def leaderboard_view(
    connection: DuckDBPyConnection, query: LeaderboardQuery, now_ms: int = 0
) -> LeaderboardView:
    """Equal scores share a rank, and are listed by id. `now_ms` says which week it is."""
    if query.name not in LEADERBOARDS:
        hint = suggest(query.name, LEADERBOARDS)
        raise ProblemError("not_found", f"There is no leaderboard {quoted(query.name)}. {hint}")
    ms = now_ms if query.at_ms is None else query.at_ms
    after = cursor_in(query, lengths=(2,))
    top = None if query.find or after else query.offset + query.limit + 1
    statement = (_PAGE_WITH_ID if query.find else _PAGE).format(
        ranking=ranking(query.name, ms, query.at_ms is None, top),
        after=f"(-score, id) > {after}" if after else "true",
        offset=query.offset,
        limit=query.limit,
        id=query.find,
    )
    stamp, rows = read(connection, statement, at_ms=query.at_ms)
    if query.find and not rows:
        raise ProblemError("not_found", f"{query.find} has no rank on `{query.name}`.")
    paging = replace(query, offset=rows[0][0]) if rows else query
    ranked = [LeaderboardRow(*row[1:]) for row in rows]
    return LeaderboardView(
        *stamp, query.name, *cut(ranked, lambda row: (-row.score, row.id), paging), paging.offset
    )
