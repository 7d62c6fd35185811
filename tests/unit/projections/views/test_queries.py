import csv
import io
import json
from contextlib import closing

import duckdb
import msgspec
import pytest

from midgard_contracts.analysis import Limits
from midgard_contracts.errors import ProblemError
from midgard_projections.analysis.statement import run_statement
from midgard_services.cli.sql import Answer, Format, print_answer, sql
from midgard_services.operations.errors import ToolError
from tests.support.editions import edition_of
from tests.support.scripted_log import ScriptedLog

NAMES = ["=1+1", "+a", "-a", "@a", "[bold]a[/]\x1b[2J\x9b", 'å,"\n']


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    log = ScriptedLog()
    for player, name in enumerate(NAMES, 1):
        log.join(player, -player, 5, name=name)
    with closing(edition_of(log.lines, tmp_path_factory.mktemp("sql"))) as edition:
        yield edition


@pytest.fixture
def ask(db, capsys):
    def ask(query, form):
        columns, rows = run_statement(db, query, Limits(), as_text=form != "json")
        rows = msgspec.json.decode(rows, type=list[msgspec.Raw])
        print_answer(Answer(1, 7, 0, columns, rows), Format(form))
        return capsys.readouterr().out

    return ask


def test_json_is_one_array_of_objects_with_json_columns_as_values(ask):
    out = ask(
        """SELECT data, [data.player] AS ids, sum(position) OVER () AS total, 1.50 AS n, NULL AS n,
            'nan'::DOUBLE AS nan, to_timestamp(0)::TIMESTAMPTZ IS NULL AS no, now() AS at
        FROM events WHERE type = 'player_joined' ORDER BY position""",
        "json",
    )
    rows = json.loads(out)
    assert [row.pop("data")["name"] for row in rows] == NAMES
    assert rows[0].pop("at").startswith("2")
    assert rows[0] == {"ids": [1], "total": 27, "n": 1.5, "n_1": None, "nan": None, "no": False}
    assert "\x9b" not in out
    assert ask("FROM battles;", "json") == "[]\n"


def test_a_statement_may_end_in_a_semicolon_and_a_comment(ask):
    assert json.loads(ask("SELECT 'åå;' AS a; -- ;", "json")) == [{"a": "åå;"}]


def test_in_csv_text_stays_text_and_numbers_stay_numbers(ask):
    out = ask(
        'SELECT players.name AS "=n", x FROM players JOIN villages USING (player_id) ORDER BY -x',
        "csv",
    )
    assert list(csv.reader(io.StringIO(out, newline=""))) == [
        ["'=n", "x"],
        *(["'=1+1", "-1"], ["'+a", "-2"], ["'-a", "-3"], ["'@a", "-4"]),
        *([NAMES[4], "-5"], [NAMES[5], "-6"]),
    ]


def test_a_table_shows_markup_and_escapes_as_text(ask):
    assert r"[bold]a[/]\x1b[2J\x9b" in ask("SELECT name FROM players", "table")


@pytest.mark.parametrize("query", ["DESCRIBE battles", "SHOW TABLES", "EXPLAIN FROM battles"])
def test_the_schema_can_be_explored(ask, query):
    assert "battles" in ask(query, "table") or "attacker_id" in ask(query, "csv")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELEC 1", "syntax error"),
        ("", "one SQL statement"),
        ("SELECT 1; SELECT 2", "one SQL statement"),
        ("SELECT nmae FROM players", "nmae"),
        ("SELECT name::INT FROM players", "Could not convert"),
        ("DELETE FROM internal.players", "read-only"),
        ("CREATE TEMP TABLE mine AS SELECT 1", "read-only"),
        ("SET threads = 2", "read-only"),
        ("FROM range(10001)", "LIMIT"),
    ],
)
def test_a_bad_query_prints_nothing_and_names_its_cause(ask, capsys, query, cause):
    with pytest.raises((ProblemError, ToolError, duckdb.Error), match=cause):
        ask(query, "table")
    assert capsys.readouterr().out == ""


def test_a_pivot_only_reads(ask):
    query = "PIVOT (SELECT kind FROM cells WHERE kind LIKE '%village') ON kind USING count(*)"
    assert json.loads(ask(query, "json")) == [{"npc_village": 1, "player_village": 6}]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Give one of QUERY"),
        ({"query": "SELECT 1", "recipe": "famine"}, "Give one of QUERY"),
        ({"recipe": "famin"}, "famine"),
        ({"query": "SELECT '\udcff'"}, "UTF-8"),
        ({"query": "-" * 70_000}, "over 65536 bytes"),
    ],
)
def test_a_query_that_cannot_be_read_is_named_before_any_source_is(arguments, cause):
    with pytest.raises(ToolError, match=cause):
        sql(**arguments)
