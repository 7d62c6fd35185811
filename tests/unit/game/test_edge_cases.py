"""What has broken other games of this kind, and the right outcome of each."""

import cProfile
import pstats

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS, Resources
from tests.support.game_kit import Game, bare_game


@pytest.fixture
def game():
    return bare_game("classic")


@pytest.mark.parametrize("ruleset", ["midgard", "classic"])
def test_five_raids_of_the_same_hundred_units(ruleset):
    game = bare_game(ruleset)
    ours = game.village(0, 10, units={"bondi": 100})
    theirs = game.village(3, 14, woodcutter=[10] * 4, clay_pit=[10] * 4, iron_mine=10)
    game.march(ours, "raid", theirs, bondi=100)
    codes = [game.refusal(ours, "raid", x=3, y=14, units={"bondi": 100}) for _ in range(4)]
    assert codes == ["not_enough_units"] * 4


def test_sending_and_recalling_at_once_never_changes_the_count(game):
    ours, theirs = game.village(0, 10, units={"bondi": 100}), game.village(3, 14)
    for _ in range(30):
        march = game.march(ours, "attack", theirs, bondi=100)
        game.send(ours, "recall_march", march=march.id)
        assert game.refusal(ours, "recall_march", march=march.id) == "not_found"
        assert (ours.units, game.world.marches) == ({"bondi": 100}, {})


def test_a_clock_order_delivered_twice_lands_a_march_once():
    game = bare_game("classic", clock="wall")
    game.march(game.village(0, 10, units={"bondi": 9}), "attack", game.village(0, 16), bondi=9)
    assert [len(game.keep(game.engine.tick(HOUR_MS * 1_000))) for _ in range(2)] == [1, 0]


def test_only_a_garrisons_survivors_come_home_and_only_once(game):
    home = game.village(0, 10, units={"skjaldmaer": 50})
    front = game.village(0, 11, player=home.player)
    garrison = game.march(home, "reinforce", front, skjaldmaer=50).id
    game.march(game.village(0, 17, units={"bondi": 40}), "attack", front, bondi=40)
    game.advance(HOUR_MS)

    game.send(home, "withdraw_units", garrison=garrison)
    assert game.refusal(home, "withdraw_units", garrison=garrison) == "not_found"
    game.land()
    assert (home.units, game.world.garrisons) == ({"skjaldmaer": 18}, {})


def test_two_armies_that_land_in_one_millisecond_fight_in_the_order_sent(game):
    theirs = game.village(0, 16)
    riders, walkers = game.village(0, 2, units={"ulfhednar": 2}), game.village(0, 10)
    game.march(riders, "attack", theirs, ulfhednar=2)
    game.march(game.give(walkers, units={"bondi": 4}), "attack", theirs, bondi=4)
    game.advance(2 * HOUR_MS)

    battles = [(b.attacker.village, b.loot.total()) for b in game.events("battle_fought")]
    assert battles == [(riders.id, 160), (walkers.id, 200)]
    assert (riders.units, game.stock(riders).wood) == ({"ulfhednar": 2}, 516 + 40)
    assert (walkers.units, game.stock(walkers).wood) == ({"bondi": 4}, 516 + 50)


def test_four_waves_land_in_the_order_sent(game):
    ours, theirs = game.village(0, 10, units={"bondi": 10}), game.village(3, 14)
    waves = [game.march(ours, "attack", theirs, bondi=count).id for count in (3, 1, 4, 2)]
    game.land()
    assert [battle.march for battle in game.events("battle_fought")] == waves


def test_catching_up_after_downtime_gives_the_same_records():
    def log(step_minutes):
        game = bare_game("classic", clock="wall")
        theirs = game.village(0, 16, barracks=1)
        game.send(theirs, "train_units", unit="bondi", count=5)
        game.march(game.village(0, 10, units={"bondi": 9}), "attack", theirs, bondi=9)
        for minute in range(0, 181, step_minutes):
            game.keep(game.engine.tick(minute * 60_000_000))
        assert game.last("battle_fought").defenders[0].units == {"bondi": 3}
        return game.lines

    assert log(1) == log(180)


def test_a_thousand_units_appear_however_often_the_village_is_read():
    game = bare_game(units={"bondi": {"wood": 1, "clay": 1, "iron": 1, "wheat": 0, "upkeep": 0}})
    village = game.village(0, 10, barracks=10, resources=500)
    game.send(village, "train_units", unit="bondi", count=1_000)
    while game.world.now_ms < 7 * DAY_MS:
        game.advance(12_345_677)
        assert game.send(village, "note_activity").events == ()
        assert game.world.players[village.player].active_ms == game.world.now_ms
        assert game.seen(village).units == {"bondi": min(1_000, game.world.now_ms // 540_000)}


@pytest.mark.parametrize("direction", [1, -1])
def test_cancelling_every_job_never_refunds_more_than_was_paid(game, direction):
    village = game.village(0, 10, resources=500)
    for _ in range(3):
        game.send(village, "upgrade_building", building="woodcutter")
    for job in village.jobs[::direction] * 2:
        game.ask(village, "cancel_build", job=job.id)
    assert game.stock(village) == Resources(1_000 - 41, 1_000 - 102, 1_000 - 51, 1_000 - 61)


def test_a_marching_army_eats_all_the_same(game):
    ours = game.village(0, 10, units={"ram": 127})
    game.march(ours, "attack", game.village(0, -10), ram=127)
    game.advance(HOUR_MS)
    assert game.stock(ours).wheat == 0


def test_a_thousand_idle_accounts_add_no_work_to_a_command():
    game = Game()
    npc = next(iter(game.world.villages.values()))
    ours = game.give(game.join(), units={"bondi": 10})

    def calls():
        game.advance(1)
        with cProfile.Profile() as profile:
            march = game.send(ours, "raid", x=npc.x, y=npc.y, units={"bondi": 1}).events[0].march
            game.send(ours, "recall_march", march=march)
        return pstats.Stats(profile).total_calls

    before = min(calls() for _ in range(3))
    for _ in range(1_000):
        game.join()
    assert min(calls() for _ in range(3)) == before
