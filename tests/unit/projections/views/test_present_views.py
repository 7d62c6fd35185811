"""The cached map and the simulation's stand-in for it show what DuckDB does."""

from contextlib import closing

import pytest

from midgard_contracts.views import LeaderboardQuery, MapQuery, ReportsQuery
from midgard_contracts.visibility import Viewer
from midgard_projections.store.database import open_database
from midgard_projections.store.projection import Projection
from midgard_projections.store.rows import terrain_of
from midgard_projections.store.writer import Writer, project
from midgard_projections.views import map as maps
from midgard_projections.views.leaderboards import leaderboard_view
from midgard_projections.views.rankings import LEADERBOARDS, PLAYER_BOARDS, rank_players
from midgard_projections.views.reports import reports_view
from midgard_services.lab.bots.offline_views import survey
from midgard_services.lab.bots.sight import SURVEY_RADIUS
from tests.support.rounds import short_round

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def world():
    return short_round().world


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("present") / "round.duckdb"
    project(short_round().lines, path)
    with closing(open_database(path)) as connection:
        yield connection


def test_a_simulated_bot_sees_the_map_that_duckdb_serves(world, db):
    relations = set()
    for viewer in world.players:
        standpoint = maps.Standpoint.of(world, Viewer(viewer))
        cells = maps.map_view(
            db, terrain_of(world), MapQuery(0, 0, SURVEY_RADIUS), standpoint
        ).cells
        assert survey(world, viewer, 0, 0) == [cell for cell in cells if cell.kind != "empty"]
        relations |= {cell.relation for cell in cells}
    assert relations >= {None, "own", "ally", "neutral"}


def test_sites_that_take_over_only_the_changes_stay_equal_to_a_whole_reading(tmp_path):
    lines, projection, sites, since = short_round().lines, Projection(), {}, 0
    with closing(open_database(tmp_path / "round.duckdb")) as db:
        writer = Writer(db)
        for start in range(0, len(lines), 1_500):
            projection.fold(lines[start : start + 1_500])
            writer.write(projection.take())
            terrain = terrain_of(projection.world)
            stamp, changed = maps.changed_sites(
                db, terrain, since, projection.owners_changed > since
            )
            sites, since, whole = sites | changed, stamp[1], MapQuery(radius=terrain.grid.radius)
            assert maps.window_view(stamp, sites, terrain, whole, None) == maps.map_view(
                db, terrain, whole
            )


@pytest.mark.parametrize("name", PLAYER_BOARDS)
def test_a_world_with_no_projection_is_ranked_alike(world, db, name):
    assert (
        list(rank_players(world)[name].values())
        == leaderboard_view(db, LeaderboardQuery(name)).rows
    )


@pytest.mark.parametrize("name", LEADERBOARDS)
def test_cursors_list_each_row_of_a_leaderboard_once(world, db, name):
    rows, after = [], ""
    while after is not None:
        page = leaderboard_view(db, LeaderboardQuery(name, limit=2, after=after), world.now_ms)
        rows, after = rows + page.rows, page.next
    assert rows == leaderboard_view(db, LeaderboardQuery(name), world.now_ms).rows


def test_a_cursor_can_stop_between_two_reports_of_one_record(db):
    [(player, position, count)] = db.execute(
        "SELECT player_id, position, count(*) FROM internal.reports GROUP BY ALL"
        " ORDER BY 3 DESC, 2, 1 LIMIT 1"
    ).fetchall()
    assert count > 1
    viewer, before = Viewer(player), position + 1
    reports, after = [], ""
    for _ in range(count + 1):
        page = reports_view(db, viewer, ReportsQuery(before=before, limit=1, after=after))
        reports, after = reports + page.reports, page.next
    assert reports == reports_view(db, viewer, ReportsQuery(before=before, limit=count + 1)).reports
