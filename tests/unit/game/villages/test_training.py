"""Training units."""

import pytest

from midgard_contracts.values import MINUTE_MS, Resources
from tests.support.game_kit import bare_game


def test_a_batch_is_paid_at_once_and_appears_one_by_one():
    game = bare_game()
    village = game.village(0, 10, barracks=2)
    game.send(village, "train_units", unit="bondi", count=3)
    assert game.stock(village) == Resources(215, 275, 380, 410)
    game.give(village, barracks=10)

    for at_ms, count in ((971_999, 0), (972_000, 1), (2_915_999, 2), (2_916_000, 3)):
        game.advance_to(at_ms)
        assert game.seen(village).units.get("bondi", 0) == count
    assert (village.batches, village.upkeep) == ([], 10 + 3)


def test_each_building_has_its_own_queue():
    game = bare_game()
    village = game.village(0, 10, barracks=10, stable=10, resources=700)
    for unit, count in (("bondi", 2), ("ulfhednar", 1), ("berserker", 1)):
        game.send(village, "train_units", unit=unit, count=count)
    minutes = [batch.first_ms / MINUTE_MS for batch in game.events("training_queued")]
    assert minutes == [9, 20, 18 + 14]


@pytest.mark.parametrize(("level", "price"), [(1, 16_000), (5, 12_800), (10, 8_800)])
def test_the_residence_cuts_a_settlers_price_and_not_its_time(level, price):
    game = bare_game()
    village = game.village(0, 10, residence=level, warehouse=10, granary=10, resources=9_500)
    game.send(village, "train_units", unit="settler", count=1)
    assert game.stock(village).total() == 40_000 - price
    assert game.last("training_queued").first_ms == 200 * MINUTE_MS


@pytest.mark.parametrize(
    ("unit", "count", "code"),
    [
        ("berserker", 1, "requirements_not_met"),
        ("bondi", 6, "not_enough_resources"),
        ("hero", 1, "invalid_command"),
        ("wolf", 1, "invalid_command"),
    ],
)
def test_what_cannot_be_trained(unit, count, code):
    game = bare_game()
    village = game.village(0, 10, barracks=2)
    assert game.refusal(village, "train_units", unit=unit, count=count) == code


def test_a_player_has_one_hero_alive_or_in_training():
    game = bare_game("classic")
    first = game.village(0, 10, hero_mansion=1, resources=700)
    second = game.village(0, 11, player=first.player, hero_mansion=1, resources=700)
    game.send(first, "train_units", unit="hero", count=1)
    assert game.refusal(second, "train_units", unit="hero", count=1) == "unit_limit"
    game.advance(120 * MINUTE_MS)
    game.march(first, "attack", game.village(0, 12, units={"huskarl": 50}), hero=1)
    assert game.refusal(second, "train_units", unit="hero", count=1) == "unit_limit"

    game.land()
    game.send(second, "train_units", unit="hero", count=1)
