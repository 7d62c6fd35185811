"""Every leaderboard as SQL, once for the views and for analysts."""

from collections.abc import Mapping
from contextlib import closing
from typing import Final, NamedTuple

import duckdb
import msgspec

from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, MAX_ID
from midgard_contracts.views import LeaderboardRow
from midgard_projections.store.database import NO_EXTENSIONS, moment_clause
from midgard_projections.store.rows import PlayerRow, player_row

WEEK_MS: Final = 7 * DAY_MS


class _Family(NamedTuple):
    """Leaderboards that differ only in their score. `query` gives id, name and score."""

    scores: Mapping[str, str]
    query: str

    def sql(self, score: str, ms: str, is_present: bool) -> str:
        return self.query.format(
            score=score,
            players="main.players" if is_present else "midgard_players",
            alliances=f"main.alliances_at({MAX_ID})" if is_present else "midgard_alliances",
            week_ms=f"{ms} // {WEEK_MS} * {WEEK_MS}",
        )


_PLAYERS: Final = _Family(
    {name: name for name in ("population", "villages", "attack", "defence", "plunder", "holds")},
    """SELECT player_id AS id, name, {score} AS score FROM {players}
    WHERE villages > 0 AND NOT banned""",
)
_ALLIANCES: Final = _Family(
    {
        "alliance_population": "population",
        "alliance_attack": "attack",
        "alliance_defence": "defence",
        "alliance_average": "(2 * population + members) // (2 * members)",
        "alliance_territory": "villages",
    },
    """SELECT alliance_id AS id, name, ({score})::BIGINT AS score
    FROM {alliances} JOIN (
        SELECT
            alliance_id, count(*) AS members, sum(population) AS population, sum(attack) AS attack,
            sum(defence) AS defence, sum(villages) AS villages
        FROM {players} GROUP BY 1
    ) AS totals USING (alliance_id)""",
)
_WEEKLY: Final = _Family(
    {
        "week_climbers": "population - coalesce(before.population_then, 0)",
        "week_attackers": "attack - coalesce(before.attack_then, 0)",
        "week_defenders": "defence - coalesce(before.defence_then, 0)",
        "week_raiders": "plunder - coalesce(before.plunder_then, 0)",
    },
    """SELECT player_id AS id, name, {score} AS score
    FROM {players} LEFT JOIN (
        SELECT
            player_id, arg_max(population, position) AS population_then,
            arg_max(attack, position) AS attack_then, arg_max(defence, position) AS defence_then,
            arg_max(plunder, position) AS plunder_then
        FROM main.player_history WHERE at_ms < {week_ms} GROUP BY 1
    ) AS before USING (player_id)
    WHERE villages > 0 AND NOT banned AND {score} > 0""",
)
_FAMILIES: Final = (_PLAYERS, _ALLIANCES, _WEEKLY)
_FAMILY_OF: Final = {name: family for family in _FAMILIES for name in family.scores}
_THEN: Final = """
    midgard_players AS (FROM main.players_at({ms})),
    midgard_alliances AS (FROM main.alliances_at({ms}))
"""
_RANKED: Final = "SELECT rank() OVER (ORDER BY score DESC) AS rank, * FROM ({})"

LEADERBOARDS: Final = tuple(_FAMILY_OF)
PLAYER_BOARDS: Final = tuple(_PLAYERS.scores)


def is_weekly(name: str) -> bool:
    return name in _WEEKLY.scores


def ranking(name: str, ms: int, is_present: bool, top: int | None = None) -> str:
    """A query for rank, id, name and score. A rank needs no row below it, so `top` saves a sort."""
    family = _FAMILY_OF[name]
    scores = family.sql(family.scores[name], str(ms), is_present)
    if not is_present:
        scores = f"WITH {_THEN.format(ms=ms)} {scores}"
    if top is not None:
        scores = f"FROM ({scores}) ORDER BY score DESC, id LIMIT {top}"
    return _RANKED.format(scores)


def leaderboard_function(guard: str) -> str:
    """It has a branch for each family, since one for each board would take long to plan."""
    board = "(FROM midgard_board)"
    branches = []
    for family in _FAMILIES:
        cases = " ".join(f"WHEN '{name}' THEN {score}" for name, score in family.scores.items())
        query = family.sql(f"CASE {board} {cases} END", "(FROM midgard_moment)", is_present=False)
        branches.append(f"FROM ({query}) WHERE {board} IN {tuple(family.scores)}")
    names = ", ".join(LEADERBOARDS)
    branches.append(
        f"SELECT error('There is no such leaderboard. Choose from {names}.'), NULL, NULL"
        f" WHERE {board} NOT IN {LEADERBOARDS}"
    )
    return f"""
-- A leaderboard at a game time or a timestamp. The boards are {names}.
CREATE MACRO leaderboard_at(board, ms) AS TABLE
WITH {moment_clause(guard)}, midgard_board AS (SELECT board AS midgard_name),
{_THEN.format(ms="ms")}
{_RANKED.format(" UNION ALL ".join(branches))} ORDER BY rank, id;
"""


def rank_players(world: World) -> dict[str, dict[int, LeaderboardRow]]:
    """The players' boards of a world that has no projection, each by id and best first."""
    rows = msgspec.json.encode([player_row(each) for each in world.players.values()]).decode()
    columns = dict.fromkeys(PlayerRow.__struct_fields__, "BIGINT") | {
        "name": "TEXT",
        "banned": "BOOL",
    }
    load = "CREATE TABLE players AS SELECT unnest(from_json(?, ?), recursive := true)"
    with closing(duckdb.connect(config={**NO_EXTENSIONS, "threads": 1})) as connection:
        connection.execute(load, [rows, msgspec.json.encode([columns]).decode()])
        boards = {}
        for name in PLAYER_BOARDS:
            ranked = connection.execute(f"{ranking(name, 0, True)} ORDER BY rank, id").fetchall()
            boards[name] = {row[1]: LeaderboardRow(*row) for row in ranked}
    return boards
