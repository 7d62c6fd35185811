"""A player's reports, from DuckDB."""

from typing import Final

import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.errors import ProblemError
from midgard_contracts.event_types import event_types_in
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import MAX_ID
from midgard_contracts.views import Report, ReportsQuery, ReportsView
from midgard_contracts.visibility import Viewer
from midgard_projections.views.paging import cursor_in, cut
from midgard_projections.views.reading import Stamp, read

# The page is found first, so that only its rows' data is decompressed. With the cursor as a pair,
# DuckDB would read the whole table, and not stop at the newest rows.
_REPORTS: Final = """
    SELECT position, event_index, at_ms, type, data FROM internal.reports
    WHERE rowid IN (
        SELECT rowid FROM internal.reports
        WHERE player_id = $1 AND position > $2
            AND position <= $3 AND (position < $3 OR event_index < $4)
            AND (len($5::VARCHAR[]) = 0 OR list_contains($5, type))
        ORDER BY position DESC, event_index DESC
        LIMIT $6 OFFSET $7
    )
    ORDER BY position DESC, event_index DESC
"""
_BATTLE: Final = """
    SELECT at_ms, data, (
        SELECT arg_max(ruleset, position) FROM internal.rulesets WHERE position < $2
    )
    FROM internal.reports WHERE player_id = $1 AND position = $2 AND type = 'battle_fought'
"""

_decode_event: Final = msgspec.json.Decoder(AnyEvent).decode


def reports_view(
    connection: DuckDBPyConnection, viewer: Viewer, query: ReportsQuery
) -> ReportsView:
    """A cursor is the oldest position to leave out, and then the last report that was shown."""
    floor, *last = cursor_in(query, lengths=(1, 3)) or (0,)
    below = min((query.before or MAX_ID, 0), tuple(last) or (MAX_ID, 0))
    types = event_types_in(query.types)
    stamp, rows = read(
        connection, _REPORTS, viewer.player, floor, *below, types, query.limit + 1, query.offset
    )
    shown, next_offset, cursor = cut(rows, lambda row: (floor, row[0], row[1]), query)
    reports = [
        Report(position, at_ms, tag, _decode_event(data)) for position, _, at_ms, tag, data in shown
    ]
    return ReportsView(*stamp, reports, next_offset, cursor)


def reported_battle(
    connection: DuckDBPyConnection, viewer: Viewer, position: int
) -> tuple[Stamp, int, BattleFought, Ruleset]:
    """A battle as the viewer's report has it, with its time and the rules that decided it."""
    stamp, rows = read(connection, _BATTLE, viewer.player, position)
    if not rows:
        raise ProblemError("not_found", f"You have no report of a battle at position {position}.")
    at_ms, battle, rules = rows[0]
    decode = msgspec.json.decode
    return stamp, at_ms, decode(battle, type=BattleFought), decode(rules, type=Ruleset)
