"""A projection's sealed history is held to the log."""

import shutil
from contextlib import closing

import duckdb
import pytest

from midgard_projections.analysis import segments
from midgard_projections.store.database import open_database
from midgard_projections.store.projection import Projection
from midgard_projections.store.writer import Writer, project
from midgard_services.operations.audit import Fault
from midgard_services.operations.audit.rows import check_rows
from midgard_services.operations.audit.sealed import check_sealed
from tests.support.game_kit import Game
from tests.unit.operations.audit.test_tampering import RULES, play

pytestmark = pytest.mark.slow

FIRST_SEAL = 6


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two segments that were sealed before a name was erased, and the records after them."""
    folder, game = tmp_path_factory.mktemp("projection"), play(Game(**RULES))
    ends = FIRST_SEAL, game.world.position
    game.admin("erase_player", player=1)
    project(game.lines, folder / "replayed.duckdb")
    with closing(open_database(folder / "live.duckdb")) as connection:
        projection, writer = Projection(), Writer(connection)
        for end in (*ends, game.world.position):
            projection.fold(game.lines[projection.position : end])
            writer.write(projection.take())
            if end in ends:
                segments.seal(connection, folder, end)
    return folder, game.world.position


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "projection")


@pytest.fixture
def check(original, folder):
    def check():
        live, replayed = folder / "live.duckdb", folder / "replayed.duckdb"
        sealed = check_sealed(live, replayed, folder)
        rows = sealed if isinstance(sealed, Fault) else check_rows(live, replayed, original[1])
        return rows if isinstance(rows, Fault) else sealed

    return check


def change(folder, pattern, statement):
    [path] = folder.glob(pattern)
    with closing(duckdb.connect(path)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize("has_erased", [False, True])
def test_honest_segments_pass_before_and_after_an_erasure_reaches_them(folder, check, has_erased):
    if has_erased:
        with closing(open_database(folder / "live.duckdb")) as connection:
            segments.sealed_segments(connection, folder, segments.last_erasure(connection))
    rows, unread = check()
    assert (rows > 50, unread) == (True, [])


@pytest.mark.parametrize(
    ("pattern", "statement", "field"),
    [
        ("history-7-*", "UPDATE battles SET winner = 'nobody'", "sealed.battles"),
        ("history-1-*", "DELETE FROM orders WHERE position = 3", "sealed.orders"),
        ("history-1-*", "DROP TABLE transfers", 'sealed["transfers"]'),
        ("live.duckdb", "UPDATE internal.segments SET erased = 999", "sealed.events"),
        ("live.duckdb", "DELETE FROM internal.segments WHERE first = 1", "segments.first"),
        ("live.duckdb", "DELETE FROM internal.mentions WHERE id = 2", "mentions"),
    ],
)
def test_a_change_to_sealed_history_is_a_fault(folder, check, pattern, statement, field):
    change(folder, pattern, statement)
    assert check().field == f"projection.{field}"


def test_a_segment_that_is_missing_or_damaged_is_reported_as_not_compared(folder, check):
    [first], [second] = folder.glob("history-1-*"), folder.glob("history-7-*")
    first.unlink()
    second.write_bytes(second.read_bytes()[:5_000])
    assert [cause.rpartition(" is ")[2] for cause in check().unread] == ["missing", "damaged"]
