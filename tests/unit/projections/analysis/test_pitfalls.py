"""Queries that an analyst would write, and that could silently give a wrong answer."""

import re
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_projections.analysis.snapshot import write_snapshot
from midgard_projections.cookbook import recipes
from tests.support.editions import edition_of, rows
from tests.support.eventful_round import eventful_round
from tests.support.game_kit import bare_game

DOCS = Path(__file__).parents[4] / "docs"
# Its SQL is a part of a view's definition.
NOT_QUERIES = ("adding-a-command.md",)
CALLS = ["map_at({})", "players_at({})", "alliances_at({})", "leaderboard_at('attack', {})"]
# The names that the macros use, but for their own, which begin with midgard_.
NAMES = """ms at_ms position x y kind name player_id alliance_id moment board hash speed runs
    at_time score id villages stands past latest world"""
TABLES = """world players player_history site_history alliance_history clock_history past latest
    midgard_moment midgard_board midgard_players midgard_alliances"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with closing(edition_of(eventful_round().lines, tmp_path_factory.mktemp("round"))) as edition:
        yield edition


@pytest.fixture(scope="module")
def snapshot(db, tmp_path_factory):
    path = tmp_path_factory.mktemp("snapshot") / "round.duckdb"
    write_snapshot(db, "duckdb", path)
    return path


def digest(call):
    return f"(SELECT count(*) || ':' || coalesce(sum(hash(found)), 0) FROM {call} AS found)"


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
def test_no_name_of_the_callers_changes_what_a_macro_means(db, call):
    moments = [-1, 3 * DAY_MS, 14 * DAY_MS]
    wanted = [rows(db, f"SELECT {digest(call.format(ms))}")[0] for ms in moments]
    assert wanted[0] != wanted[-1]
    names = NAMES.split()
    columns = ", ".join(f"n::BIGINT AS {name}" for name in names)
    caller = f"SELECT {columns} FROM unnest({moments}) AS t(n)"
    for argument in ("at_ms", f"({' + '.join(names)}) // {len(names)}"):
        query = f"SELECT {digest(call.format(argument))} FROM ({caller}) ORDER BY ms"
        assert rows(db, query) == wanted
    shadows = ", ".join(f"{name} AS (SELECT 0 AS hash)" for name in TABLES.split())
    assert rows(db, f"WITH {shadows} SELECT {digest(call.format(moments[1]))}") == [wanted[1]]


def test_the_map_at_each_battle(db):
    owner = "(SELECT player_id FROM map_at(at_ms) AS m WHERE (m.x, m.y) = (battles.x, battles.y))"
    found = rows(db, f"SELECT {owner} = attacker_id FROM battles ORDER BY position")
    assert found == [(False,)] * (len(found) - 1) + [(True,)]


@pytest.mark.parametrize("call", CALLS)
def test_a_temporary_table_in_a_snapshot_does_not_stand_in_for_its_own(db, snapshot, call):
    query = f"SELECT {digest(call.format(14 * DAY_MS))}"
    with closing(duckdb.connect(snapshot, read_only=True)) as copy:
        for name in ("players", "player_history", "site_history", "alliance_history"):
            copy.execute(f"CREATE TEMP TABLE {name} AS FROM {name} LIMIT 1")
        with pytest.raises(duckdb.Error, match="Drop or rename"):
            rows(copy, query)


@pytest.mark.slow
def test_another_snapshots_macro_says_what_to_do_and_then_gives_its_own_answer(snapshot, tmp_path):
    other = bare_game()
    other.join()
    with closing(edition_of(other.lines, tmp_path)) as edition:
        write_snapshot(edition, "duckdb", tmp_path / "b.duckdb")
    with closing(duckdb.connect(snapshot, read_only=True)) as db:
        db.execute(f"ATTACH '{tmp_path / 'b.duckdb'}' AS b (READ_ONLY)")
        for call in CALLS:
            with pytest.raises(duckdb.Error, match="Run USE"):
                rows(db, f"FROM b.{call.format(0)}")
        db.execute("USE b")
        assert rows(db, "SELECT count(*) FROM b.players_at(0)") == [(1,)]


def test_every_example_in_the_docs_runs(db):
    pages = (page for page in DOCS.glob("*.md") if page.name not in NOT_QUERIES)
    text = "\n".join(page.read_text("utf-8") for page in [*pages, DOCS.parent / "README.md"])
    examples = re.findall(r"```sql\n(.*?)```", text, re.DOTALL)
    examples += re.findall(r'midgard sql [^"\n]*"([^"]+)"', text)
    assert len(examples) > len(recipes())
    for example in examples:
        db.execute(example).fetchall()
    assert rows(db, "SELECT day_ms(30), typeof(day_ms(30))") == [(30 * DAY_MS, "BIGINT")]


def test_retention_is_null_for_a_day_that_is_not_over(db):
    [query] = [each.query for each in recipes() if each.name == "retention"]
    assert rows(db, "SELECT as_of_ms FROM world") == [(14 * DAY_MS,)]
    assert rows(db, query) == [(0, 4, 0.0, 0.0, None)]


def test_json_has_the_fields_that_the_log_leaves_out(db):
    ended = "SELECT count(*) FROM events WHERE type = 'offer_ended' AND data->>'accepted' = 'false'"
    assert rows(db, ended) == [(len(eventful_round().events("offer_ended")),)] != [(0,)]
    assert rows(db, "SELECT DISTINCT data->>'index' FROM orders WHERE type = 'set_building'")[0][0]
    for view in ("events", "orders"):
        uneven = f"SELECT type FROM {view} GROUP BY 1 HAVING count(DISTINCT json_keys(data)) > 1"
        assert rows(db, uneven) == []


def test_the_wars_of_the_past(db):
    game = eventful_round()
    ravens, bears, wolves = (event.alliance for event in game.events("alliance_founded"))
    treaties = "SELECT other_id, state FROM treaty_history WHERE alliance_id = ? ORDER BY position"
    assert rows(db, treaties, ravens)[:2] == [(bears, "pact"), (wolves, "enemy")]
    sides = "SELECT DISTINCT attacker_alliance_id, defender_alliance_id FROM battles"
    assert rows(db, sides) == [(ravens, wolves)]
    assert rows(db, "SELECT mission FROM battles WHERE is_scouting") == [("scout",)]
    timed = "SELECT change, arrives_ms FROM timed_march_history ORDER BY position"
    assert rows(db, timed) == [("set", 2 * DAY_MS), ("left", None)]
    assert rows(db, "SELECT building, levels_lost, level_after FROM sieges") == [("market", 3, 0)]
    swayed = rows(
        db, "SELECT loyalty_before, loyalty_after, taken FROM conquests ORDER BY position"
    )
    assert [taken for *_, taken in swayed] == [False] * (len(swayed) - 1) + [True]
    assert swayed[0][0] == 100 > swayed[0][1]
    assert rows(db, "SELECT count(*) FROM ownership_changes WHERE change = 'conquered'") == [(1,)]


@pytest.mark.slow
def test_a_timestamp_finds_its_game_time_through_pauses_and_changes_of_speed(tmp_path):
    game, hour_us = bare_game(clock="wall"), HOUR_MS * 1_000
    steps = [("pause_world", {}), ("resume_world", {}), ("set_speed", {"speed_thousandths": 3_000})]
    for hour, (command, fields) in enumerate(steps, 1):
        game.wall_us = hour * hour_us
        game.admin(command, **fields)
    game.wall_us = 4 * hour_us
    game.join()
    with closing(edition_of(game.lines, tmp_path)) as db:
        for time, hours in {"00:30": 0.5, "01:30": 1, "02:30": 1.5, "04:00": 5}.items():
            assert rows(db, f"SELECT ms_at('1970-01-01 {time}')") == [(hours * HOUR_MS,)]
        count = "SELECT count(*) FROM players_at({})"
        for moment, players in {
            "TIMESTAMP '1970-01-01 03:59:59'": 0,
            "'1970-01-01 04:00'": 1,
            "'1970-01-01T05:59:59+02:00'": 0,
            "TIMESTAMPTZ '1970-01-01 03:00:00-01'": 1,
            "DATE '1970-01-02'": 1,
            "'1969-12-31'": 0,
            "0.25 * day_ms(1)": 1,
        }.items():
            assert rows(db, count.format(moment)) == [(players,)], moment
        with pytest.raises(duckdb.Error, match="A moment is a game time"):
            rows(db, count.format("'yesterday'"))
