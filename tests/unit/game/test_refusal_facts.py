"""A refusal gives its facts as fields, and they are true."""

import msgspec
import pytest

from midgard_contracts.facts import Facts
from midgard_services.infra.replies import problem_in
from tests.support.game_kit import GROWN, bare_game


@pytest.fixture
def game():
    return bare_game()


def test_a_shortage_gives_what_is_needed_beside_what_is_there(game):
    village = game.village(0, 10, barracks=1, units={"bondi": 3})
    refusal = game.ask(village, "train_units", unit="bondi", count=10).refusal
    assert refusal.facts == Facts(
        needed={"wood": 950, "clay": 750, "iron": 400, "wheat": 300},
        present={"wood": 500, "clay": 500, "iron": 500, "wheat": 500},
        village=village.id,
    )
    game.village(0, 12)
    refusal = game.ask(village, "raid", x=0, y=12, units={"bondi": 4}).refusal
    assert refusal.facts == Facts(needed={"bondi": 4}, present={"bondi": 3})


def test_an_obstacle_is_gone_exactly_at_until_ms(game):
    village = game.village(0, 10, units={"bondi": 2})
    game.village(0, 18, **GROWN)
    raid = {"x": 0, "y": 18, "units": {"bondi": 1}}
    game.send(village, "raid", **raid)
    until_ms = game.ask(village, "raid", **raid).refusal.facts.until_ms
    game.advance_to(until_ms - 1)
    assert game.ask(village, "raid", **raid).refusal.code == "attack_cooldown"
    game.advance_to(until_ms)
    assert game.ask(village, "raid", **raid).refusal is None


def test_the_client_is_sent_only_the_facts_that_apply(game):
    record = game.ask(game.village(0, 10), "train_units", unit="ram", count=1)
    assert msgspec.to_builtins(problem_in(record, record))["facts"] == {
        "reason": "buildings",
        "needed": {"workshop": 1},
        "present": {"workshop": 0},
    }


def test_a_record_of_revision_1_has_no_facts():
    game = bare_game(revision=1)
    assert game.ask(game.village(0, 10), "train_units", unit="ram", count=1).refusal
    assert b"facts" not in game.lines[-1]
