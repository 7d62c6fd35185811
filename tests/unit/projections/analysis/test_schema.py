"""The analysts' views of a round that bots have played, against the state and the records."""

from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import duckdb
import pytest

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.oases import OasisClaimed
from midgard_contracts.evolve import fold
from midgard_contracts.state.accrual import loyalty_at, stock_at
from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import kind_of
from midgard_contracts.values import DAY_MS, GRAINS, HOUR_MS, RESOURCES
from midgard_projections.analysis import segments
from midgard_projections.analysis.schema import view_names
from midgard_projections.analysis.snapshot import write_snapshot
from midgard_projections.cookbook import recipes
from tests.support.editions import edition_of, rows
from tests.support.rounds import short_round

pytestmark = pytest.mark.slow

LATER_MS = 3 * HOUR_MS + 7
PAST_DAY = 17
KEYS = {
    "orders": "position",
    "events": "position, event_index",
    "battles": "position, event_index",
    "battle_units": "position, event_index, side, village_id, unit",
    "resource_flows": "position, event_index, source, sink",
    "resource_days": "day, source, sink",
    "unit_flows": "position, event_index, unit",
    "site_history": "position, x, y",
    "ownership_changes": "position, x, y",
    "player_history": "position, player_id",
    "alliance_history": "position, alliance_id",
    "player_days": "day, player_id",
    "alliance_days": "day, alliance_id",
}


@pytest.fixture(scope="module")
def played():
    return short_round()


@pytest.fixture(scope="module")
def db(played, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segments, "SEALED_RECORDS", len(played.lines) // 3 + 1)
        edition = edition_of(played.lines, tmp_path_factory.mktemp("round"), later_ms=LATER_MS)
    with closing(edition):
        yield edition


@pytest.fixture(scope="module")
def past(played):
    """The state in the last millisecond of a day, and the scores as that day's week began."""
    world, scores = None, {}
    for record in played.records:
        if record.at_ms >= (PAST_DAY + 1) * DAY_MS:
            return world, scores
        if record.at_ms >= PAST_DAY // 7 * 7 * DAY_MS and not scores:
            scores = {player.id: player.plunder for player in world.players.values()}
        world = fold(world, record)
    raise AssertionError("the round is too short")


def comments(db):
    return rows(
        db,
        """SELECT name, comment FROM (
            SELECT database_name, schema_name, view_name AS name, comment FROM duckdb_views()
            UNION ALL SELECT database_name, schema_name, table_name, comment FROM duckdb_tables()
            UNION ALL SELECT database_name, schema_name, table_name || '.' || column_name, comment
            FROM duckdb_columns() WHERE NOT internal
        ) WHERE database_name = current_database() AND schema_name = 'main'
            AND split_part(name, '.', 1) IN ? ORDER BY 1""",
        view_names(),
    )


def test_every_view_and_column_has_a_comment(db):
    assert {name for (name,) in rows(db, "SHOW TABLES")} == set(view_names())
    assert len(comments(db)) > 200
    assert [name for name, comment in comments(db) if not comment] == []


@pytest.mark.parametrize("recipe", recipes(), ids=lambda recipe: recipe.name)
def test_every_recipe_finds_something(db, recipe):
    assert recipe.question.endswith((".", "?"))
    assert rows(db, recipe.query)


@pytest.mark.parametrize(("view", "key"), KEYS.items())
def test_history_rows_have_their_key(db, view, key):
    [(count, keys)] = rows(db, f"SELECT count(*), count(DISTINCT ({key})) FROM {view}")
    assert count == keys > 0


def test_the_present_agrees_with_the_state_and_stock_has_grown(played, db):
    world, at_ms = played.world, played.world.now_ms + LATER_MS
    assert rows(db, "SELECT position, hash, as_of_ms FROM world") == [
        (world.position, world.hash, at_ms)
    ]
    stocks = " UNION ALL ".join(
        f"SELECT x, y, wood, clay, iron, wheat FROM {view}"
        for view in ("villages", "npc_villages", "oases")
    )
    villages = {key: village_at(world, each, at_ms) for key, each in world.villages.items()}
    assert villages != world.villages
    assert sorted(rows(db, stocks)) == sorted(
        (site.x, site.y, *stock_at(site, world.rules.oases, at_ms).amounts())
        for site in (villages | world.oases).values()
    )
    assert dict(rows(db, "SELECT oasis_id, loyalty FROM oases WHERE player_id > 0")) == {
        oasis.id: loyalty_at(oasis, world.rules.oases, at_ms) // GRAINS
        for oasis in world.oases.values()
        if oasis.player
    }
    assert sorted(rows(db, "SELECT player_id, name, population, alliance_id FROM players")) == [
        (p.id, p.name, p.population, p.alliance or None) for _, p in sorted(world.players.items())
    ]
    assert sorted(rows(db, 'SELECT village_id, building, "index", level FROM buildings')) == sorted(
        (village.id, kind, index, level)
        for village in world.villages.values()
        for kind, levels in village.buildings.items()
        for index, level in enumerate(levels)
        if level and village.player
    )
    stacks = (villages, world.oases, world.marches, world.garrisons)
    assert sorted(rows(db, "SELECT place_id, unit, count FROM units")) == sorted(
        (stack.id, *each)
        for table in stacks
        for stack in table.values()
        for each in stack.units.items()
    )
    assert dict(rows(db, "SELECT march_id, arrives_ms FROM marches")) == {
        march.id: march.arrives_ms for march in world.marches.values()
    }
    assert dict(rows(db, "SELECT alliance_id, members FROM alliances")) == {
        alliance.id: len(alliance.members) for alliance in world.alliances.values()
    }


def test_history_agrees_with_the_records(played, db):
    records = played.records
    assert dict(rows(db, "SELECT type, count(*) FROM events GROUP BY 1")) == Counter(
        event.__struct_config__.tag for record in records for event in record.events
    )
    assert dict(rows(db, "SELECT refusal, count(*) FROM orders GROUP BY 1")) == Counter(
        record.refusal and record.refusal.code for record in records if record.order
    )
    fallen = Counter()
    for battle in played.events(BattleFought):
        for side, forces in ("attacker", [battle.attacker]), ("defender", battle.defenders):
            fallen[side] += sum(sum(f.units.values()) - sum(f.survivors.values()) for f in forces)
    assert dict(rows(db, "SELECT side, sum(lost) FROM battle_units GROUP BY 1")) == fallen
    claims = "SELECT former_player_id FROM ownership_changes WHERE change IN ('claimed', 'taken')"
    assert rows(db, f"{claims} ORDER BY position") == [
        (claim.taken_from or None,) for claim in played.events(OasisClaimed)
    ]


def test_the_flows_add_up_to_each_villages_stock(played, db):
    villages = [v for v in played.world.villages.values() if v.player]
    for resource in RESOURCES:
        balances = rows(
            db,
            f"""SELECT id, sum(amount) FROM (
                SELECT sink_id AS id, {resource} AS amount
                FROM resource_flows WHERE sink = 'village'
                UNION ALL SELECT source_id, -{resource} FROM resource_flows WHERE source = 'village'
            ) JOIN villages ON id = village_id GROUP BY id""",
        )
        stocks = {village.id: getattr(village.stock, resource) / GRAINS for village in villages}
        assert dict(balances) == pytest.approx(stocks, abs=0.001)


def test_the_daily_sums_of_what_moves_at_one_moment_are_those_of_the_flows(db):
    sums = "sum(wood), sum(clay), sum(iron), sum(wheat)"
    sudden = "WHERE source <> 'production' AND sink NOT IN ('upkeep', 'overflow')"
    group = "GROUP BY ALL ORDER BY ALL"
    summed = rows(
        db, f"SELECT at_ms // {DAY_MS}, source, sink, {sums} FROM resource_flows {sudden} {group}"
    )

    daily = rows(db, f"SELECT day, source, sink, {sums} FROM resource_days {sudden} {group}")

    assert {row[2] for row in daily} >= {"village", "march", "construction"}
    assert [row[:3] for row in daily] == [row[:3] for row in summed]
    for found, wanted in zip(daily, summed, strict=True):
        assert found[3:] == pytest.approx(wanted[3:])


def test_times_come_as_timestamps_too(played, db):
    last = next(record for record in reversed(played.records) if record.order)
    wall = datetime.fromtimestamp(last.wall_us / 1e6, UTC).replace(tzinfo=None)
    assert rows(db, "SELECT max(at_time) FROM orders") == [(wall,)]
    assert rows(db, "SELECT max(active_time) FROM players") == [(wall,)]


def test_time_travel_gives_the_state_as_it_was(db, past):
    (world, plunder_before), at_ms = past, (PAST_DAY + 1) * DAY_MS - 1
    assert sorted(
        rows(db, "SELECT x, y, kind, player_id, population FROM map_at(?)", at_ms)
    ) == sorted(
        (s.x, s.y, kind_of(s), s.player or None, getattr(s, "population", None))
        for s in world.sites.values()
    )

    def board(name):
        return dict(rows(db, "SELECT id, score FROM leaderboard_at(?, ?)", name, at_ms))

    players = [player for player in world.players.values() if player.villages]
    assert board("attack") == {player.id: player.attack_points for player in players}
    gains = {p.id: p.plunder - plunder_before.get(p.id, 0) for p in players}
    assert board("week_raiders") == {id_: gain for id_, gain in gains.items() if gain > 0} != {}
    territory = {
        alliance.id: sum(len(world.players[each].villages) for each in alliance.members)
        for alliance in world.alliances.values()
    }
    assert board("alliance_territory") == territory != {}
    days = "SELECT {}_id, {} FROM {}_days WHERE day = ?"
    assert dict(rows(db, days.format("alliance", "villages", "alliance"), PAST_DAY)) == territory
    assert dict(rows(db, days.format("player", "population", "player"), PAST_DAY)) == {
        player.id: player.population for player in world.players.values()
    }
    with pytest.raises(duckdb.Error, match="no such leaderboard"):
        board("defense")


def test_a_snapshot_stands_alone_with_its_comments_and_functions(db, tmp_path):
    write_snapshot(db, "duckdb", tmp_path / "round.duckdb")
    with closing(duckdb.connect(tmp_path / "round.duckdb", read_only=True)) as copy:
        assert comments(copy) == comments(db)
        for query in ("FROM leaderboard_at('plunder', 1e9::INT)", "SELECT count(*) FROM events"):
            assert rows(copy, query) == rows(db, query)
