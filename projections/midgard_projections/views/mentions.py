"""The index of the dispute tools: which records mention an id.

It may list a record too many, since ids of different kinds can be equal. The tools read each listed
record from the log itself, and check it.
"""

from typing import Final

from duckdb import DuckDBPyConnection

from midgard_contracts.analysis import Found, LookUp, Moment
from midgard_contracts.commands import AnyCommand
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent
from midgard_contracts.fields import Meaning, names_of
from midgard_projections.store.database import STAMP, transaction

MAX_FOUND: Final = 100_000

_MEANINGS: Final = (Meaning.PLAYER_ID, Meaning.VILLAGE_ID, Meaning.MARCH_ID, Meaning.JOB_ID)
# In the books' events, a field beside the id says what kind it is.
_UNDECLARED: Final = {"id", "source_id", "sink_id", "batch", "subject"}
_NAMES: Final = _UNDECLARED.union(*(names_of(AnyCommand | AnyEvent, each) for each in _MEANINGS))
# An id, or a list of them.
ID_PATTERN: Final = rf'"(?:{"|".join(sorted(_NAMES))})":\[?(\d+(?:,\d+)*)'

_MENTIONING: Final = """
    SELECT position FROM internal.mentions WHERE id = $id AND position BETWEEN $first AND $last
    UNION ALL
    SELECT position FROM internal.records
    WHERE position BETWEEN greatest(2, $first) AND $last AND (
        player_id = $id OR contains(events, $id::VARCHAR) OR contains(command, $id::VARCHAR)
    )
    ORDER BY position LIMIT $most
"""
_FIRST_MENTIONS: Final = """
    SELECT id, min(position) FROM (
        FROM internal.mentions WHERE position <= $last
        UNION ALL
        SELECT try_cast(unnest(regexp_extract_all(events, $pattern, 1)) AS BIGINT), position
        FROM internal.records WHERE command IS NOT NULL AND position BETWEEN 2 AND $last
    )
    WHERE id IN (SELECT unnest($ids::BIGINT[]))
    GROUP BY id
"""
_NAMED: Final = """
    SELECT player_id, name, erased_id IS NOT NULL
    FROM internal.players LEFT JOIN internal.erased ON player_id = erased_id
"""


def look_up(connection: DuckDBPyConnection, request: LookUp) -> Found:
    def rows(query: str, **parameters: object) -> list[tuple[int, ...]]:
        return connection.execute(query, parameters).fetchall()

    with transaction(connection):
        [(epoch, position, at_ms)] = rows(STAMP)
        first = _position_at(connection, request.start, "<") + 1
        last = _position_at(connection, request.end, "<=")
        found = Found(epoch, position, at_ms, first, last)
        if request.mentioning:
            listed = rows(
                _MENTIONING, id=request.mentioning, first=first, last=last, most=MAX_FOUND + 1
            )
            found.positions.extend(position for (position,) in listed)
        if request.first_of:
            firsts = rows(_FIRST_MENTIONS, ids=request.first_of, last=last, pattern=ID_PATTERN)
            found.firsts.update((each, position) for each, position in firsts)
        if request.with_context:
            found.rules.extend(each for (each,) in rows("SELECT position FROM internal.rulesets"))
            found.players.extend(connection.execute(_NAMED).fetchall())
    if len(found.positions) > MAX_FOUND:
        detail = (
            f"Over {MAX_FOUND:,} records mention {request.mentioning}. Ask for a shorter period."
        )
        raise ProblemError("answer_too_large", detail)
    return found


def _position_at(connection: DuckDBPyConnection, moment: Moment, comparison: str) -> int:
    """The last record before a moment, or up to it."""
    scale, value = moment
    query = f"SELECT coalesce(max(position), 0) FROM internal.times WHERE {scale} {comparison} ?"
    position: int = connection.execute(query, [value]).fetchall()[0][0]
    return position
