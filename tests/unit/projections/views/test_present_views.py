"""What the projector reads from its state must be what DuckDB says of the same position."""

from contextlib import closing

import pytest

from midgard_contracts.errors import ProblemError
from midgard_contracts.values import MAX_ID
from midgard_contracts.views import LeaderboardQuery, MapQuery
from midgard_contracts.visibility import Viewer
from midgard_projections.store.database import open_database
from midgard_projections.store.rows import terrain_of
from midgard_projections.store.writer import project
from midgard_projections.views import queries
from midgard_projections.views.cells import window_view
from midgard_projections.views.rankings import LEADERBOARDS, is_weekly
from midgard_projections.views.standings import STANDINGS, Standings
from tests.support.rounds import short_round


@pytest.fixture(scope="module")
def world():
    return short_round().world


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("present") / "round.duckdb"
    project(short_round().lines, path)
    with closing(open_database(path)) as connection:
        yield connection


def test_a_window_is_duckdbs_for_every_viewer(world, db):
    edge, relations = world.grid.radius, set()
    for viewer in (0, *world.players):
        standpoint = queries.Standpoint.of(world, Viewer(viewer))
        for query in (MapQuery(radius=edge), MapQuery(-edge, edge, 3), MapQuery(edge + 9, 0, 1)):
            view = window_view(world, viewer, query)
            assert view == queries.map_view(db, terrain_of(world), query, standpoint)
            relations |= {cell.relation for cell in view.cells}
    assert relations >= {None, "own", "ally", "neutral"}


def test_only_the_weekly_leaderboards_need_history():
    assert {name for name in LEADERBOARDS if not is_weekly(name)} == STANDINGS


@pytest.mark.parametrize("name", sorted(STANDINGS))
def test_every_page_of_a_leaderboard_is_duckdbs(world, db, name):
    standings = Standings(world, name)
    rows = standings.view(LeaderboardQuery(name)).rows
    assert len(rows) > 1
    pages = [{"offset": offset} for offset in (*range(len(rows) + 1), MAX_ID)]
    for options in pages + [{"find": row.id} for row in rows]:
        query = LeaderboardQuery(name, limit=2, **options)
        assert standings.view(query) == queries.leaderboard_view(db, query)
    with pytest.raises(ProblemError, match=f"7 has no rank on `{name}`"):
        standings.view(LeaderboardQuery(name, find=7))
