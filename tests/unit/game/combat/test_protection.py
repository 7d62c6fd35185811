"""Beginners' shields and fair play, each at its edge."""

import pytest

from midgard_contracts.values import HOUR_MS
from tests.support.game_kit import bare_game

# With the 8 of a player's two fresh villages, a population of 50.
FIFTY = {"woodcutter": [10] * 4, "clay_pit": [10] * 4, "iron_mine": 3}


@pytest.fixture
def game():
    return bare_game()


@pytest.fixture
def ours(game):
    return game.village(0, 10, units={"bondi": 20}, farm=4)


def strike(game, village, target, mission="attack", count=1):
    """The code of the refusal, or None if the march left."""
    refusal = game.ask(village, mission, x=target.x, y=target.y, units={"bondi": count}).refusal
    return refusal and refusal.code


def test_a_first_village_is_shielded_for_72_hours(game, ours):
    theirs = game.give(game.join(), **FIFTY, market=5)
    game.advance(72 * HOUR_MS - 1)
    assert strike(game, ours, theirs) == "target_protected"
    game.advance(1)
    assert strike(game, ours, theirs) is None


def test_marching_against_a_player_ends_ones_shield(game, ours):
    beginner = game.give(game.join(), units={"bondi": 1})
    assert strike(game, beginner, game.village(3, 14, **FIFTY)) is None
    assert strike(game, ours, beginner) is None


def test_a_population_under_fifty_is_protected(game, ours):
    theirs = game.village(3, 14, **FIFTY | {"iron_mine": 1})
    assert strike(game, ours, theirs) == "target_protected"
    assert strike(game, ours, theirs, count=21) == "not_enough_units"
    assert strike(game, ours, game.give(theirs, iron_mine=3)) is None


@pytest.mark.parametrize(("ms", "code"), [(-1, None), (0, "target_protected")])
def test_a_small_aggressor_is_open_for_72_hours(game, ours, ms, code):
    small = game.village(0, 12, units={"bondi": 1})
    assert strike(game, small, game.village(3, 14, **FIFTY)) is None
    game.advance(72 * HOUR_MS + ms)
    assert strike(game, ours, small) == code


def test_an_hour_between_departures_from_one_village_to_one_cell(game, ours):
    theirs = game.village(3, 14, **FIFTY)
    assert strike(game, ours, theirs) is None
    game.advance(HOUR_MS - 1)
    assert strike(game, ours, theirs, "raid") == "attack_cooldown"
    assert strike(game, ours, game.village(4, 14, player=theirs.player)) is None
    assert strike(game, game.village(1, 10, ours.player, units={"bondi": 1}), theirs) is None
    game.advance(1)
    assert strike(game, ours, theirs) is None


def test_three_raids_in_any_24_hours_recalled_ones_included(game, ours):
    theirs = game.village(3, 14, **FIFTY)
    for _ in range(3):
        game.send(ours, "recall_march", march=game.march(ours, "raid", theirs, bondi=1).id)
        game.advance(HOUR_MS)
    assert strike(game, ours, theirs) is None
    game.advance_to(24 * HOUR_MS - 1)
    assert strike(game, ours, theirs, "raid") == "raid_limit"
    game.advance(1)
    assert strike(game, ours, theirs, "raid") is None
