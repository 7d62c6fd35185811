"""The operator's commands, and the clocks."""

import pytest

from midgard_contracts.values import Resources
from midgard_services.game.genesis import parse_speed
from tests.support.game_kit import bare_game


def refused(game, type_, **fields):
    return game.order({"type": type_, **fields}, operator="operator").refusal.code


def time_at(game, wall_seconds):
    game.wall_us = wall_seconds * 1_000_000
    return game.ask(1, "note_activity").at_ms


def test_a_player_cannot_act_as_the_operator():
    game = bare_game()
    village = game.join()
    assert game.refusal(village, "grant_units", units={"bondi": 1}) == "forbidden"
    assert game.refusal(village, "advance_clock", ms=5) == "forbidden"
    assert game.world.now_ms == 0


def test_a_village_is_granted_on_any_empty_cell():
    game = bare_game()
    x, y = game.world.grid.cell(game.world.reserved["rim"][0])
    assert game.stock(game.village(x, y)) == Resources.each(500)
    assert refused(game, "grant_village", player=1, x=x, y=y) == "invalid_target"
    assert refused(game, "grant_village", player=1, x=0, y=0) == "invalid_target"
    assert refused(game, "grant_village", player=2, x=1, y=1) == "not_found"


def test_a_building_is_set_within_its_levels():
    game = bare_game()
    village = game.give(game.join(), mill=5)
    assert village.level("mill") == 5
    too_high = {"village": village.id, "building": "mill", "level": 6}
    assert refused(game, "set_building", **too_high) == "invalid_command"


def test_a_manual_clock_moves_only_when_stepped_and_not_while_paused():
    game = bare_game()
    assert time_at(game, 60) == 0
    game.advance(7)
    game.admin("pause_world")
    assert refused(game, "advance_clock", ms=5) == "world_paused"
    assert time_at(game, 120) == 7


def test_a_wall_clock_follows_its_speed_and_pauses_and_never_runs_backwards():
    game = bare_game(clock="wall", speed=2_000)
    assert refused(game, "advance_clock", ms=5) == "clock_not_manual"
    assert [time_at(game, seconds) for seconds in (10, 9, 11)] == [20_000, 20_000, 22_000]
    game.admin("set_speed", speed_thousandths=500)
    assert time_at(game, 13) == 23_000
    game.admin("pause_world")
    assert time_at(game, 100) == 23_000
    assert game.refusal(1, "join_world") == "world_paused"
    game.admin("resume_world")
    assert time_at(game, 102) == 24_000


@pytest.mark.parametrize(("text", "speed"), [("1", 1_000), ("0.001", 1), ("3600", 3_600_000)])
def test_a_speed_is_read_in_thousandths(text, speed):
    assert parse_speed(text) == speed


@pytest.mark.parametrize(
    "text", ["0", "-1", "1.0005", f"1.{1:040}", "nan", "inf", "1e999999", "1e-999999", "fast", ""]
)
def test_a_bad_speed_is_explained(text):
    with pytest.raises(ValueError, match="a speed must be"):
        parse_speed(text)
