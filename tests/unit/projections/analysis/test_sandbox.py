"""The sandbox as its own process: what it refuses, and its limits."""

import json

import pytest
from msgspec.structs import replace

from midgard_contracts.analysis import Limits, RunSql, SqlQuery
from midgard_contracts.errors import ProblemError
from midgard_projections.analysis.jobs import Job
from midgard_services.projector.sandbox import EditionDamagedError, run_job
from tests.support.editions import publish
from tests.support.scripted_log import ScriptedLog


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    log = ScriptedLog()
    log.join(1, 1, 5)
    return publish(log.lines, tmp_path_factory.mktemp("it's a folder"))


@pytest.fixture
def ask(published):
    folder, latest = published

    async def ask(query, edition=latest, **limits):
        task = RunSql(SqlQuery(query), Limits(**limits))
        return json.loads(await run_job(Job(str(folder), edition, task)))

    return ask


async def test_an_answer_at_the_row_limit_is_whole_and_names_its_position(ask):
    answer = await ask("SELECT range AS n, name FROM range(3), players ORDER BY n", rows=3)
    assert answer == {
        "epoch": 1,
        "position": 2,
        "as_of_ms": 1_000,
        "columns": [{"name": "n", "type": "BIGINT"}, {"name": "name", "type": "VARCHAR"}],
        "rows": [[n, "Player 1"] for n in range(3)],
    }


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("WITH gone AS (DELETE FROM internal.players) SELECT 1", "read-only|DML|top level"),
        ("WITH x AS (COPY players TO '{own}' (USE_TMP_FILE false)) SELECT 1", "disabled|top level"),
        ("EXPLAIN ANALYZE COPY players TO '{own}' (USE_TMP_FILE false)", "disabled"),
        ("FROM read_blob('{own}')", "disabled"),
    ],
)
async def test_not_even_its_own_files_can_be_reached(ask, published, query, cause):
    folder, edition = published
    own = folder / edition.file
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(ProblemError, match=cause):
        await ask(query.format(own=str(own).replace("'", "''")))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("query", "limits", "code", "cause"),
    [
        ("FROM range(4)", {"rows": 3}, "answer_too_large", "3 rows"),
        ("SELECT repeat('a', 2_000_000)", {"answer_mib": 1}, "answer_too_large", "1 MiB"),
        (
            "SELECT max(hash(range)) FROM range(1e15::BIGINT)",
            {"timeout_s": 0.2},
            "query_too_slow",
            "0.2 s",
        ),
        (
            "SELECT len(list(range)) FROM range(1e9::BIGINT)",
            {"memory_mib": 64},
            "query_too_large",
            "64 MiB",
        ),
        # DuckDB does not count this one against its own limit.
        ("SELECT len(repeat('a', 2_000_000_000))", {"memory_mib": 64}, "query_too_large", "64 MiB"),
    ],
)
async def test_each_limit_says_what_it_is(ask, query, limits, code, cause):
    with pytest.raises(ProblemError, match=cause) as raised:
        await ask(query, **{"timeout_s": 120} | limits)
    assert (raised.value.problem.status, raised.value.problem.code) == (400, code)


async def test_a_missing_file_is_not_blamed_on_the_query(ask, published):
    with pytest.raises(EditionDamagedError):
        await ask("SELECT 1", replace(published[1], file="gone.duckdb"))
