"""The round's course: NPC regrowth, idle players, Yggdrasil and the standstill."""

import pytest

from midgard_contracts.state.world import kind_of
from midgard_contracts.values import DAY_MS, HOUR_MS, Resources
from midgard_projections.views.world import world_view
from tests.support.game_kit import FED, wild_game

GUARD = {"huskarl": 2_000, "skjaldmaer": 2_000, "valkyria": 1_000}
# Nothing eats and nobody idles, so that great armies can wait for day 90.
PATIENT = {"idle": False, "units": {"berserker": {"upkeep": 0}}}


@pytest.fixture(params=["midgard", "classic"])
def ruleset(request):
    return request.param


def test_an_npc_regains_a_tenth_of_each_kind_at_each_days_start(ruleset):
    game = wild_game(ruleset)
    npc = game.world.site_at(2, 0)
    game.strike(game.village(5, 0, **FED), "attack", npc, berserker=100)
    game.advance_to(DAY_MS - 1)
    assert npc.units == {}
    game.advance(1)
    assert npc.units == {"skjaldmaer": 2, "huskarl": 1}
    game.advance(9 * DAY_MS)
    assert (npc.units, game.stock(npc)) == ({"skjaldmaer": 16, "huskarl": 8}, npc.capacity)
    assert game.world.agenda.due_ms("npc_regrowth", npc.id) is None


def test_stock_decays_at_the_end_of_each_idle_day_from_the_eighth(ruleset):
    game = wild_game(ruleset, villages={"bare_field_output": 0})
    ours = game.village(5, 0)
    game.advance(5 * HOUR_MS)
    game.send(ours, "note_activity")
    game.advance(8 * DAY_MS - 1)
    assert game.stock(ours) == Resources.each(500)
    game.advance(1)
    assert game.stock(ours) == Resources.each(450)
    game.advance(DAY_MS)
    assert game.stock(ours) == Resources.each(405)
    game.refusal(ours, "cancel_build", job=1)
    game.advance(8 * DAY_MS - 1)
    assert game.stock(ours) == Resources.each(405)
    game.advance(1)
    assert game.stock(ours) == Resources.each(365)


def test_after_thirty_idle_days_the_villages_turn_npc_and_the_player_may_join_again(ruleset):
    game = wild_game(ruleset)
    idle = game.village(5, 0, **FED)
    game.strike(idle, "reinforce", game.village(6, 0, idle.player, **FED), bondi=3)
    active = game.village(17, 0, market=1)
    game.advance_to(29 * DAY_MS)
    game.send(active, "note_activity")
    game.advance_to(30 * DAY_MS - 1)
    game.send(active, "send_resources", x=5, y=0, resources={"wood": 9})
    assert game.world.site_at(5, 0) is idle
    game.advance(1)

    npc = game.world.site_at(5, 0)
    assert (kind_of(npc), npc.units) == ("npc_village", {"skjaldmaer": 16, "huskarl": 8})
    assert (game.stock(npc), npc.production) == (Resources.each(1_700), Resources.each(80))
    assert game.reports(idle.player) == ["village_lost"] * 3
    assert (game.world.garrisons, world_view(game.world, "main", 0).players) == ({}, 1)
    game.land()
    assert game.last("march_thwarted").code == "invalid_target"
    game.send(idle.player, "join_world")
    assert game.world.villages[game.world.players[idle.player].villages[0]].capital


def test_yggdrasil_opens_on_day_ninety_to_attacks_alone(ruleset):
    game = wild_game(ruleset, **PATIENT)
    ours, aim = (
        game.village(5, 0, units={"berserker": 1}),
        {"x": 0, "y": 0, "units": {"berserker": 1}},
    )
    game.advance(90 * DAY_MS - 1)
    assert game.needs(ours, "attack", **aim).startswith(
        "yggdrasil_locked: Yggdrasil is locked until day 90"
    )
    game.advance(1)
    assert game.refusal(ours, "raid", **aim) == "invalid_target"
    game.send(ours, "attack", **aim)
    assert game.world.players[ours.player].aggressed_ms == 90 * DAY_MS
    game.land()
    battle = game.last("battle_fought")
    assert (battle.odds.wall, battle.defenders[0].units, game.world.winner) == (10, GUARD, None)


def test_yggdrasils_guard_regrows_and_the_first_win_stops_the_world(ruleset):
    game = wild_game(ruleset, **PATIENT)
    ours, rival, tree = game.village(5, 0), game.village(0, 5), game.world.site_at(0, 0)
    game.advance(90 * DAY_MS)
    game.strike(ours, "attack", tree, berserker=3_000)
    thinned = tree.units["huskarl"]
    game.advance_to(91 * DAY_MS)
    assert tree.units["huskarl"] == thinned + 200

    for village in (ours, rival):
        game.march(
            game.give(village, units={"berserker": 20_000}), "attack", tree, berserker=20_000
        )
    game.advance(DAY_MS)
    won = world_view(game.world, "main", 0).winner
    assert (won.player_id, won.at_ms) == (ours.player, 91 * DAY_MS + HOUR_MS)
    assert game.reports(rival.player) == []
    assert game.refusal(ours, "rename_village", name="Asgard") == "round_over"
    assert game.refusal(99, "join_world") == "round_over"
    stock = game.stock(ours)
    game.advance(DAY_MS)
    assert (game.world.now_ms, game.stock(ours)) == (won.at_ms, stock)
