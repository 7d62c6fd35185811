from contextlib import closing

import duckdb
import pytest
from msgspec.structs import replace

from midgard_contracts.errors import ProblemError
from midgard_contracts.events.books import UnitsMoved
from midgard_contracts.events.players import PointsScored
from midgard_contracts.events.villages import VillageLost, VillageRenamed
from midgard_contracts.values import MAX_ID
from midgard_contracts.views import LeaderboardQuery, MapQuery, ReportsQuery
from midgard_contracts.visibility import PUBLIC, Viewer
from midgard_projections.store.database import head_of, open_database
from midgard_projections.store.projection import Projection
from midgard_projections.store.rows import terrain_of
from midgard_projections.store.writer import Writer, project
from midgard_projections.views import map as maps
from midgard_projections.views.leaderboards import leaderboard_view
from midgard_projections.views.map import Standpoint
from midgard_projections.views.rankings import WEEK_MS
from midgard_projections.views.reports import reports_view
from tests.support.alliance_kit import clan, sign
from tests.support.editions import edition_of
from tests.support.game_kit import bare_game
from tests.support.scripted_log import GRID, KEY, NPC, OASIS, SALT, SEED, ScriptedLog, village_of

ODD_NAME = "O'Hara\\'); --\r\n\u2028å"
BIG_ID = MAX_ID - 3_000_000


@pytest.fixture(scope="module")
def log():
    log = ScriptedLog()
    log.join(3, 1, 5, population=20)
    log.join(1, 2, 5, population=20, name=ODD_NAME)
    log.join(BIG_ID, 10, -10, population=30)
    log.join(4, 4, 5, population=5)
    log.join(5, 5, 5, population=99)
    log.join(6, 6, 5, population=99)
    log.add(VillageRenamed(village_of(1), ODD_NAME))
    log.battle(3, 1, survivors={"huskarl": 2})
    log.battle(3, 1, survivors={})
    log.add(PointsScored(3, attack=7, plunder=2**40), PointsScored(1, defence=4))
    log.add(VillageLost(5, village_of(5), 5, 5))
    log.add(VillageLost(6, village_of(6), 6, 5, npc=log.world.site_at(*NPC).npc))
    log.add(UnitsMoved((), "oasis", GRID.tile(*OASIS), "battle", 0, {"wolf": 3}))
    return log


@pytest.fixture(scope="module")
def db(log, tmp_path_factory):
    """Written a record at a time, so that rows are updated and deleted."""
    with closing(open_database(tmp_path_factory.mktemp("db") / "live.duckdb")) as connection:
        projection, writer = Projection(), Writer(connection)
        for line in log.lines:
            projection.fold([line])
            writer.write(projection.take())
        yield connection


def every_row(connection):
    tables = connection.sql("SELECT table_name FROM duckdb_tables()").fetchall()
    return {
        name: connection.sql(f"FROM internal.{name} ORDER BY ALL").fetchall() for (name,) in tables
    }


def test_rows_do_not_depend_on_how_records_were_batched(log, db, tmp_path):
    assert project(log.lines, tmp_path / "whole.duckdb") == log.world.head
    assert (tmp_path / "whole.duckdb").stat().st_mode & 0o777 == 0o600
    with closing(open_database(tmp_path / "whole.duckdb")) as whole:
        assert every_row(whole) == every_row(db)


def test_a_failed_commit_leaves_neither_rows_nor_position(log, tmp_path):
    projection = Projection()
    projection.fold(log.lines)
    changes = projection.take()
    with closing(open_database(tmp_path / "failed.duckdb")) as connection:
        before = every_row(connection)
        with pytest.raises(duckdb.ConstraintException):
            Writer(connection).write(
                replace(changes, batches=[*changes.batches, ("reports", b"[{}]")])
            )
        assert every_row(connection) == before
        assert head_of(connection).position == 0


def test_no_secret_is_projected(log, db):
    for secret in (SEED, SALT, KEY):
        assert secret.encode() in log.lines[0]
        assert secret not in repr(every_row(db))


def test_the_map_window_agrees_with_the_cells_view(log, db, tmp_path):
    view = maps.map_view(db, terrain_of(log.world), MapQuery(radius=50))
    assert (view.position, view.as_of_ms) == (log.world.position, log.world.now_ms)
    columns = ("x", "y", "kind", "zone", "reserved", "oasis_type", "village_id", "player_id")
    with closing(edition_of(log.lines, tmp_path)) as edition:
        cells = edition.sql(f"SELECT {', '.join(columns)} FROM cells ORDER BY y DESC, x").fetchall()
    assert [tuple(getattr(cell, name) for name in columns) for cell in view.cells] == cells
    past = maps.map_view(db, terrain_of(log.world), MapQuery(radius=50, at_ms=MAX_ID))
    assert past == view
    at = {(cell.x, cell.y): cell for cell in view.cells}
    assert len(at) == 21 * 21
    assert [at[cell].kind for cell in [(0, 0), OASIS, NPC, (4, 5), (5, 5), (6, 5)]] == [
        *("yggdrasil", "oasis", "npc_village", "player_village", "empty", "npc_village")
    ]
    assert (at[OASIS].animals, at[6, 5].player_id, at[4, 5].player_name) == ({}, None, "Player 4")
    assert [cell for cell in at if at[cell].reserved] == [(6, 6)]


@pytest.mark.parametrize(("x", "y", "cells"), [(0, 0, 9), (10, -10, 4), (11, 0, 3), (99, 0, 0)])
def test_a_window_ends_at_the_edge_of_the_map(log, db, x, y, cells):
    view = maps.map_view(db, terrain_of(log.world), MapQuery(x=x, y=y, radius=1))
    assert len(view.cells) == cells


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("population", [(1, BIG_ID, 30), (2, 1, 20), (2, 3, 20), (4, 4, 5)]),
        ("villages", [(1, 1, 1), (1, 3, 1), (1, 4, 1), (1, BIG_ID, 1)]),
        ("attack", [(1, 3, 7), (2, 1, 0), (2, 4, 0), (2, BIG_ID, 0)]),
        ("defence", [(1, 1, 4), (2, 3, 0), (2, 4, 0), (2, BIG_ID, 0)]),
        ("plunder", [(1, 3, 2**40), (2, 1, 0), (2, 4, 0), (2, BIG_ID, 0)]),
    ],
)
def test_equal_scores_share_a_rank_across_pages(db, name, rows):
    first = leaderboard_view(db, LeaderboardQuery(name, limit=2))
    last = leaderboard_view(db, LeaderboardQuery(name, limit=2, offset=first.next_offset))
    assert [(row.rank, row.id, row.score) for row in first.rows + last.rows] == rows
    assert last.next_offset is None
    assert leaderboard_view(db, LeaderboardQuery(name, offset=MAX_ID)).rows == []


def test_a_rank_is_found_on_its_page(db):
    found = leaderboard_view(db, LeaderboardQuery("population", limit=2, find=4))
    assert found == leaderboard_view(db, LeaderboardQuery("population", limit=2, offset=2))
    assert leaderboard_view(db, LeaderboardQuery("attack", limit=1, find=1)).next_offset == 2
    with pytest.raises(ProblemError, match="5 has no rank"):
        leaderboard_view(db, LeaderboardQuery("population", find=5))


def test_a_weeks_leaderboard_starts_again_each_week(db):
    query = LeaderboardQuery("week_attackers")
    assert [row.id for row in leaderboard_view(db, query, WEEK_MS - 1).rows] == [3]
    assert leaderboard_view(db, query, WEEK_MS).rows == []


def test_alliances_show_on_the_map_in_rankings_and_in_the_dump(tmp_path):
    game = bare_game()
    own, mate, foe, partner, loner = (game.village(x, 10, farm=x + 1) for x in range(5))
    ours, foes, partners = clan(game, own, mate), clan(game, foe), clan(game, partner)
    sign(game, ours, partners, "pact")
    game.send(own, "declare_war", alliance=foes.id)
    project(game.lines, tmp_path / "clans.duckdb")
    world, query = game.world, MapQuery(x=2, y=10, radius=2)
    with closing(open_database(tmp_path / "clans.duckdb")) as db:

        def seen_by(viewer):
            view = maps.map_view(db, terrain_of(world), query, Standpoint.of(world, viewer))
            return [(cell.alliance_tag, cell.relation) for cell in view.cells if cell.player_id]

        def scores(name):
            view = leaderboard_view(db, LeaderboardQuery(f"alliance_{name}"))
            return {row.id: row.score for row in view.rows}

        tags = [ours.tag, ours.tag, foes.tag, partners.tag, None]
        relations = ["own", "ally", "enemy", "pact", "neutral"]
        assert seen_by(Viewer(own.player)) == list(zip(tags, relations, strict=True))
        assert seen_by(Viewer(loner.player))[3:] == [(partners.tag, "neutral"), (None, "own")]
        assert seen_by(PUBLIC) == [(tag, None) for tag in tags]
        population = sum(world.players[member].population for member in ours.members)
        assert scores("territory") == {ours.id: 4, foes.id: 2, partners.id: 2}
        assert scores("population")[ours.id] == population
        assert scores("average")[ours.id] == (population + 1) // 2
        assert scores("attack") == scores("defence") == dict.fromkeys(world.alliances, 0)
        assert f",{foes.id},'{foes.tag}',{foe.population},NULL,FALSE," in maps.map_dump(db)


@pytest.mark.parametrize("name", ["defense", "active_ms", "population; DROP VIEW players"])
def test_an_unknown_leaderboard_is_not_found(db, name):
    with pytest.raises(ProblemError, match="no leaderboard") as raised:
        leaderboard_view(db, LeaderboardQuery(name))
    assert raised.value.problem.status == 404


def test_reports_are_newest_first_and_as_each_player_may_see_them(db):
    def reports(viewer, **paging):
        return reports_view(db, viewer, ReportsQuery(**paging)).reports

    lost, won = reports(Viewer(3))
    assert (lost.position, lost.type, lost.event.defenders) == (10, "battle_fought", None)
    assert (won.event.winner, won.event.exposed) == ("attacker", None)
    assert [report.event.exposed.wood for report in reports(Viewer(1))] == [50, 50]
    assert reports(Viewer(3), offset=1) == reports(Viewer(3), before=10) == [won]
    assert [report.type for report in reports(Viewer(5))] == ["village_lost"]
    assert reports(Viewer(4)) == reports(PUBLIC) == []


def test_no_name_can_end_its_string_or_its_line_in_the_dump(db):
    lines = maps.map_dump(db).splitlines()
    odd = "O&#39;Hara&#92;&#39;); --&#13;&#10;&#8232;å"
    assert len(lines) == 6
    assert lines[1] == (
        f"INSERT INTO `x_world` VALUES (118,2,5,9,2000001,'{odd}',1,'{odd}',"
        "0,'',20,NULL,TRUE,FALSE,FALSE,0);"
    )
    assert lines[4] == (
        "INSERT INTO `x_world` VALUES (196,-4,1,5,196,'Jotun camp',1,'Jotuns',"
        "0,'',0,NULL,FALSE,FALSE,FALSE,0);"
    )


def test_the_dump_escapes_ampersands_and_quotation_marks(tmp_path):
    game = bare_game()
    game.send(game.village(0, 10), "rename_village", name='R&D "Hall"')
    project(game.lines, tmp_path / "dump.duckdb")
    with closing(open_database(tmp_path / "dump.duckdb")) as connection:
        assert "'R&#38;D &#34;Hall&#34;'" in maps.map_dump(connection)
