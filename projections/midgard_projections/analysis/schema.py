"""The public views and functions, and their comments, which are written beside them in SQL.

The comment above a view or a function describes it, and the one after a column describes that.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Final

from duckdb import DuckDBPyConnection

from midgard_projections.store.database import literal, script, time_travel
from midgard_projections.views.rankings import leaderboard_function

_VIEW_SCRIPTS: Final = ("present_views", "history_views", "war_views", "day_views")
# A row of these views never changes, unless a name in it is erased.
_GROWING_SCRIPTS: Final = ("history_views", "war_views")
_DEFINITION: Final = re.compile(
    r"((?:^-- .*\n)+)CREATE (VIEW|MACRO) (\w+)((?s:.*?));(?: +-- .*)?$", re.MULTILINE
)
_COLUMN: Final = re.compile(r"(\w+)\"?,? +-- (.+)$", re.MULTILINE)

# These mean the same in every view that does not say otherwise.
_USUAL: Final[Mapping[str, str]] = {
    "position": "The position of its record in the log.",
    "event_index": "The place of its event in the record, from 0.",
    "at_ms": "The game time at which it happened.",
    "x": "The x of its cell, which grows to the east.",
    "y": "The y of its cell, which grows to the north.",
    "player_id": "The player.",
    "village_id": "The village.",
    "alliance_id": "The alliance.",
    "hold_id": "The hold.",
    "unit": "The kind of unit.",
    "day": "The day of the game, from 0.",
}

# In a snapshot, an analyst may make temporary tables, and DuckDB looks for a name there first.
_NO_TEMPORARY_TWIN: Final = """(
    SELECT if(count(*) = 0, true, error(
        'The temporary ' || min(midgard_twin) || ' hides the table that this function reads.'
        || ' Drop or rename it.'
    ))
    FROM (
        SELECT lower(table_name) AS midgard_twin FROM duckdb_tables() WHERE temporary
        UNION ALL SELECT lower(view_name) FROM duckdb_views() WHERE temporary
    )
    WHERE midgard_twin IN (
        'players', 'player_history', 'site_history', 'alliance_history', 'clock_history'
    )
)"""
_PUBLIC_COLUMNS: Final = """
    SELECT table_name, column_name FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal
"""


def create_views(connection: DuckDBPyConnection) -> None:
    """On the tables of the `internal` schema."""
    for name in _VIEW_SCRIPTS:
        connection.execute(script(name))


def create_functions(connection: DuckDBPyConnection, stands_alone: bool = False) -> None:
    """On the public views, or on tables that are copies of them."""
    [(head,)] = connection.execute("SELECT hash FROM world").fetchall()
    functions = _functions(head, stands_alone)
    connection.execute(functions)
    for name, comment, body in _definitions("MACRO", functions):
        kind = "MACRO TABLE" if " AS TABLE" in body else "MACRO"
        connection.execute(f"COMMENT ON {kind} {name} IS {literal(comment)}")


def comment_on(connection: DuckDBPyConnection, kind: str) -> None:
    """Describe each view and its columns. `kind` is VIEW, or TABLE for their copies."""
    views = _views()
    statements = [f"COMMENT ON {kind} {name} IS {literal(views[name][0])}" for name in views]
    for view, column in connection.execute(_PUBLIC_COLUMNS).fetchall():
        comment = views[view][1].get(column) or _usual(column)
        statements.append(f'COMMENT ON COLUMN {view}."{column}" IS {literal(comment)}')
    connection.execute(";".join(statements))


def view_names() -> list[str]:
    return list(_views())


@cache
def growing_views() -> frozenset[str]:
    text = "\n".join(map(script, _GROWING_SCRIPTS))
    return frozenset(name for name, _, _ in _definitions("VIEW", text))


def _usual(column: str) -> str:
    if column.endswith("_time"):
        return f"{column.removesuffix('_time')}_ms as a timestamp."
    return _USUAL[column]


def _functions(head: str, stands_alone: bool) -> str:
    """A macro reads the caller's default database, so each checks that this is its own."""
    advice = literal(
        "This function belongs to another snapshot than the default database."
        " Run USE with that snapshot's name, and then call it."
    )
    guard = f"if((SELECT hash FROM main.world) = {literal(head)}, true, error({advice}))"
    guard += f" AND {_NO_TEMPORARY_TWIN}" if stands_alone else ""
    moments = script("moments").replace("{guard}", guard)
    return f"{moments}\n{time_travel(guard)}\n{leaderboard_function(guard)}"


@cache
def _views() -> dict[str, tuple[str, dict[str, str]]]:
    return {
        name: (comment, dict(_COLUMN.findall(body)))
        for name, comment, body in _definitions("VIEW", "\n".join(map(script, _VIEW_SCRIPTS)))
    }


def _definitions(kind: str, text: str) -> Iterator[tuple[str, str, str]]:
    for above, found, name, body in _DEFINITION.findall(text):
        if found == kind:
            yield name, " ".join(line.removeprefix("-- ") for line in above.splitlines()), body
