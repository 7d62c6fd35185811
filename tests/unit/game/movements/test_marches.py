"""Marches: their times, recall, reinforcing and withdrawing."""

import pytest

from midgard_contracts.values import HOUR_MS
from tests.support.game_kit import bare_game


@pytest.fixture
def game():
    return bare_game("classic")


@pytest.fixture
def ours(game):
    return game.village(0, 10, units={"ulfhednar": 10, "bondi": 10, "raven": 1})


@pytest.mark.parametrize(
    ("cell", "units", "duration_ms"),
    [
        ((3, 14), {"ulfhednar": 1}, 1_285_715),
        ((3, 14), {"ulfhednar": 1, "bondi": 1}, 3_000_000),
        ((1, 11), {"bondi": 1}, 848_529),
    ],
)
def test_a_march_goes_at_its_slowest_units_speed_both_ways(game, ours, cell, units, duration_ms):
    march = game.march(ours, "attack", game.village(*cell), **units)
    assert march.arrives_ms == duration_ms
    game.land()
    assert (march.returning, march.arrives_ms) == (True, 2 * duration_ms)


def test_a_recalled_march_returns_in_the_time_that_it_was_out(game, ours):
    march = game.march(ours, "attack", game.village(3, 14), bondi=10)
    game.advance(89_999)
    game.send(ours, "recall_march", march=march.id)
    assert game.refusal(ours, "recall_march", march=march.id) == "cannot_recall"
    game.land()
    assert (game.world.now_ms, ours.units["bondi"]) == (2 * 89_999, 10)
    assert not game.events("battle_fought")


def test_only_the_owner_recalls_and_only_in_the_first_ninety_seconds(game, ours):
    theirs = game.village(3, 14)
    march = game.march(ours, "attack", theirs, bondi=10)
    assert game.refusal(theirs, "recall_march", march=march.id) == "not_found"
    game.advance(90_001)
    assert game.refusal(ours, "recall_march", march=march.id) == "cannot_recall"


def test_reinforcements_merge_and_are_fed_where_they_stand(game, ours):
    other = game.village(0, 16, player=ours.player)
    game.march(ours, "reinforce", other, bondi=4)
    game.march(ours, "reinforce", other, bondi=6)
    assert (ours.upkeep, other.upkeep) == (4 + 41, 4)
    game.land()

    (garrison,) = game.world.garrisons.values()
    assert (garrison.units, other.units) == ({"bondi": 10}, {})
    assert (ours.upkeep, other.upkeep) == (4 + 31, 4 + 10)

    game.send(ours, "withdraw_units", garrison=garrison.id, units={"bondi": 3})
    assert (ours.upkeep, other.upkeep) == (4 + 34, 4 + 7)
    too_many = {"garrison": garrison.id, "units": {"bondi": 8}}
    assert game.refusal(ours, "withdraw_units", **too_many) == "not_enough_units"
    assert game.refusal(game.join(), "withdraw_units", garrison=garrison.id) == "not_found"
    game.land()
    assert (game.world.now_ms, ours.units["bondi"]) == (2 * HOUR_MS, 3)


def test_only_the_host_sends_guests_home(game, ours):
    host = game.village(0, 16, player=ours.player)
    garrison = game.strike(ours, "reinforce", host, huskarl=2).id
    assert game.refusal(game.join(), "dismiss_guests", garrison=garrison) == "not_found"
    game.send(host, "dismiss_guests", garrison=garrison)
    assert game.refusal(host, "dismiss_guests", garrison=garrison) == "not_found"
    game.land()
    assert (ours.units["huskarl"], host.guests) == (2, [])


@pytest.mark.parametrize(
    ("mission", "cell", "unit", "code"),
    [
        ("reinforce", (3, 14), "bondi", "not_allied"),
        ("reinforce", (0, 10), "bondi", "invalid_target"),
        ("reinforce", (1, 1), "bondi", "invalid_target"),
        ("attack", (0, 10), "bondi", "invalid_target"),
        ("attack", (1, 1), "bondi", "invalid_target"),
        ("raid", (0, 0), "bondi", "invalid_target"),
        ("attack", (31, 0), "bondi", "invalid_command"),
        ("attack", (3, 14), "raven", "requirements_not_met"),
        ("attack", (3, 14), "huskarl", "not_enough_units"),
    ],
)
def test_marches_that_never_leave(game, ours, mission, cell, unit, code):
    game.village(3, 14)
    assert game.refusal(ours, mission, x=cell[0], y=cell[1], units={unit: 1}) == code


def test_within_a_millisecond_come_due_things_then_arrivals_then_orders():
    game = bare_game("classic", clock="wall")
    ours = game.village(0, 10, units={"bondi": 10})
    theirs = game.village(0, 16, barracks=10)
    game.march(ours, "attack", theirs, bondi=10)
    game.wall_us = 51 * 60_000_000
    game.send(theirs, "train_units", unit="bondi", count=1)

    game.wall_us = 60 * 60_000_000
    game.send(theirs, "note_activity")

    causes = [r.due.kind if r.due else "order" for r in game.records if r.at_ms == HOUR_MS]
    assert causes == ["training", "arrival", "order"]
    assert game.last("battle_fought").defenders[0].units == {"bondi": 1}
