"""One war in `saga`, followed from its commands to the stream, SQL and each dispute tool."""

import json

import pytest

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.values import DAY_MS, GRAINS, HOUR_MS
from midgard_contracts.visibility import PUBLIC, Viewer, visible_events
from midgard_services.infra.archive import write_archive
from midgard_services.operations.audit import audit_logs
from tests.support.editions import edition_of, rows
from tests.support.game_kit import GROWN, Game, bare
from tests.unit.operations.disputes.test_commands import ask, run

pytestmark = pytest.mark.slow

RULES = bare("saga") | {
    "yggdrasil": {"opens_on_day": 0, "units": {"huskarl": 5, "skjaldmaer": 5, "valkyria": 5}}
}
WINNER, LOSER = 1, 2
OURS, THEIRS, SEAT = (0, 4), (0, 6), (0, -4)


@pytest.fixture(scope="module")
def game():
    game = Game("saga", **RULES)
    stores = {"warehouse": 10, "granary": 10, "resources": 9_000}
    ours = game.village(*OURS, units={"bondi": 30}, barracks=1, market=2, **GROWN | stores)
    theirs = game.village(
        *THEIRS, units={"huskarl": 10}, residence=3, wall=2, cellar=10, barracks=1, **GROWN | stores
    )
    seat = game.village(*SEAT, LOSER, **GROWN)

    game.send(ours, "train_units", unit="bondi", count=10)
    game.send(ours, "demolish_building", building="market")
    game.advance(HOUR_MS)
    game.send(ours, "cancel_training", batch=ours.batches[0])
    game.send(ours, "disband_units", units={"bondi": 2})
    targets = [{"x": x, "y": y, "units": {"bondi": 30}} for x, y in (THEIRS, SEAT)]
    game.send(ours, "save_farm_list", name="Near", targets=targets)
    game.send(ours, "send_farm_list", farm_list=game.last("farm_list_saved").farm_list)
    game.advance(HOUR_MS)

    game.strike(ours, "conquer", theirs, chieftain=1, berserker=100)
    game.strike(ours, "siege", theirs, "residence", catapult=10, ram=4, berserker=100)
    game.send(theirs, "train_units", unit="bondi", count=20)
    game.strike(ours, "conquer", theirs, chieftain=2, berserker=100)
    game.strike(ours, "conquer", theirs, chieftain=4, berserker=100)

    game.strike(seat, "attack", game.world.yggdrasil, berserker=100)
    game.strike(ours, "attack", game.world.yggdrasil, berserker=500)
    game.advance(3 * DAY_MS)
    assert game.world.winner.player == game.world.site_at(*THEIRS).player == WINNER
    return game


@pytest.fixture
def archive(game, tmp_path):
    write_archive(tmp_path / "main.jsonl", "main", game.lines)
    return tmp_path / "main.jsonl"


def records_with(game, tag):
    return [r for r in game.records if any(e.__struct_config__.tag == tag for e in r.events)]


def test_it_audits_sound(game):
    assert audit_logs((WORLD_LOG, line) for line in game.lines).verdict == "sound"


@pytest.mark.parametrize(
    ("tag", "seers", "keepers"),
    [
        ("training_cancelled", {WINNER}, {WINNER}),
        ("units_disbanded", {WINNER}, {WINNER}),
        ("building_demolished", {WINNER}, {WINNER}),
        ("farm_list_saved", {WINNER}, set()),
        ("farm_list_sent", {WINNER}, {WINNER}),
        ("loyalty_swayed", {WINNER, LOSER}, {WINNER, LOSER}),
        ("village_conquered", {WINNER}, {WINNER}),
        ("village_lost", {WINNER, LOSER, 0}, {LOSER}),
        ("yggdrasil_held", {WINNER, LOSER, 0}, set()),
    ],
)
def test_who_gets_each_event_in_their_stream_and_as_a_report(game, tag, seers, keepers):
    viewers = (Viewer(WINNER), Viewer(LOSER), PUBLIC)
    assert {each.player for each in viewers if visible_events(game.events(tag), each)} == seers
    assert {player for player in (WINNER, LOSER) if tag in game.reports(player)} == keepers


def test_sql_shows_the_war_and_both_owners(game, tmp_path):
    db = edition_of(game.lines, tmp_path)
    assert rows(db, "SELECT building, levels_lost, level_after FROM sieges ORDER BY number") == [
        ("wall", 2, 0),
        ("residence", 3, 0),
    ]
    assert rows(db, "SELECT barred_by, loyalty_after = 0, taken FROM conquests ORDER BY at_ms") == [
        ("residence", False, False),
        (None, False, False),
        (None, True, True),
    ]
    [(at_ms, *owners)] = rows(
        db,
        "SELECT at_ms, former_player_id, player_id FROM ownership_changes"
        " WHERE change = 'conquered'",
    )
    owner = "SELECT player_id FROM map_at(?) WHERE (x, y) = (0, 6)"
    assert [rows(db, owner, each)[0][0] for each in (at_ms - 1, at_ms)] == owners == [LOSER, WINNER]
    villages = "SELECT villages FROM players_at(?) ORDER BY player_id"
    assert (rows(db, villages, at_ms - 1), rows(db, villages, at_ms)) == (
        [(2,), (3,)],
        [(3,), (2,)],
    )
    holders = "SELECT player_id, wins_at_ms - at_ms FROM yggdrasil_history ORDER BY position"
    assert rows(db, holders) == [(LOSER, 3 * DAY_MS), (WINNER, 3 * DAY_MS)]
    assert rows(db, "SELECT y, last_outcome FROM farm_targets ORDER BY y") == [
        (-4, None),
        (6, "won"),
    ]
    loyalty = game.view(game.world.site_at(*THEIRS)).loyalty
    assert rows(db, "SELECT loyalty FROM villages WHERE (x, y) = (0, 6)") == [(loyalty,)]


def test_each_battle_is_explained_as_recorded_with_its_damage_and_loyalty(game, archive):
    steps = []
    for record in records_with(game, "battle_fought"):
        working = ask(archive, "explain", "--battle", record.position)
        assert working["as_recorded"]
        steps += [(each["step"], each["result"]) for each in working["steps"]]
    assert {("wall", "0"), ("residence", "0")} <= set(steps)
    swayed = [str(each.after) for each in game.events("loyalty_swayed") if each.player == LOSER]
    assert [result for step, result in steps if step == "loyalty"] == swayed
    [conquest] = records_with(game, "village_conquered")
    for side in ((), ("--as-player", LOSER)):
        text = run(archive, "explain", "--battle", conquest.position, *side)
        assert text.count("the village changes hands") == 1


def test_a_conquered_villages_story_has_both_owners(game, archive):
    causes = ask(archive, "explain", "--village", game.world.site_at(*THEIRS).id)
    assert {WINNER, LOSER} <= {each["player"] for each in causes["influences"]}


def test_the_books_balance_and_name_each_new_source_and_sink(game, archive):
    [conquest] = records_with(game, "village_conquered")
    for village in game.world.villages:
        for period in ((), ("--to", conquest.position - 1), ("--from", conquest.position)):
            assert ask(archive, "ledger", "--village", village, *period)["balanced"]
    books = ask(archive, "ledger")
    assert books["balanced"]
    assert books["units"]["sinks"]["disbanding"] == {"bondi": 2}
    assert books["units"]["sinks"]["conquest"] == {"chieftain": 1}
    refund = game.last("training_cancelled").refund
    assert books["resources"]["sources"]["training"]["wood"] == refund.wood * GRAINS > 0


@pytest.mark.parametrize(
    ("changes", "first_shows_in"),
    [
        ({}, None),
        ({"losses": False}, "battle_fought"),
        ({"sieges": {"wasted_hundredths": 400}}, "building_changed"),
        ({"conquest": {"least_taken": 1, "most_taken": 1}}, "loyalty_swayed"),
        ({"yggdrasil": RULES["yggdrasil"] | {"hold_hours": 1}}, "yggdrasil_held"),
    ],
)
def test_whatif_finds_where_a_changed_figure_first_shows(
    game, archive, tmp_path, changes, first_shows_in
):
    rules = tmp_path / "rules.json"
    rules.write_text(json.dumps({"extends": "saga"} | RULES | changes))
    found = ask(archive, "whatif", "--ruleset", rules)["first_divergence"]
    if first_shows_in:
        assert first_shows_in in [event["type"] for event in found["real"]["events"]]
    else:
        assert found is None
