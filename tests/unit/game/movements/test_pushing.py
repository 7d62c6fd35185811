"""What others may send a protected player in a day."""

import pytest

from midgard_contracts.values import DAY_MS
from tests.support.alliance_kit import clan
from tests.support.game_kit import GROWN, bare_game

RICH = GROWN | {"market": 10, "warehouse": 10, "granary": 10, "resources": 20_000}


@pytest.fixture
def game():
    return bare_game("saga")


def ship(game, giver, taker, amount):
    return game.ask(
        giver, "send_resources", x=taker.x, y=taker.y, resources={"wood": amount}
    ).refusal


def test_the_limit_is_shared_by_all_senders_and_starts_again_each_day(game):
    small, first, second = (
        game.village(0, 10),
        game.village(0, 11, **RICH),
        game.village(0, 12, **RICH),
    )
    assert ship(game, first, small, 4_000) is None
    refusal = ship(game, second, small, 1_001)
    assert (refusal.code, refusal.facts.limit, refusal.facts.present) == (
        "push_limit",
        5_000,
        {"resources": 1_000},
    )
    assert ship(game, second, small, 1_000) is None
    game.advance_to(DAY_MS)
    assert ship(game, second, small, 5_000) is None


def test_offers_count_in_both_directions(game):
    beginner, rich = game.village(0, 10, **RICH), game.village(0, 11, **RICH)
    game.send(beginner, "make_offer", gives={"wood": 2_000}, wants={"iron": 5_001})
    assert game.refusal(rich, "accept_offer", offer=beginner.offers[0]) == "push_limit"
    game.send(rich, "make_offer", gives={"wood": 5_001}, wants={"iron": 2_000})
    assert game.refusal(beginner, "accept_offer", offer=rich.offers[0]) == "push_limit"
    game.advance(3 * DAY_MS)
    game.send(beginner, "accept_offer", offer=rich.offers[0])


def test_a_recalled_load_does_not_use_up_the_allowance(game):
    small, rich = game.village(0, 10), game.village(0, 11, **RICH)
    ship(game, rich, small, 5_000)
    game.send(rich, "recall_march", march=rich.marches[0])
    assert ship(game, rich, small, 5_000) is None


def test_a_load_is_checked_again_if_its_target_has_become_protected(game):
    small, rich = game.village(0, 10), game.village(0, 19, **RICH)
    game.advance(3 * DAY_MS)
    clan(game, rich, small)
    guests = game.strike(rich, "reinforce", small, ulfhednar=1)
    assert ship(game, rich, small, 9_000) is None
    game.send(small, "dismiss_guests", garrison=guests.id)
    game.advance(DAY_MS)
    assert game.last("march_thwarted").code == "push_limit"


def test_a_players_own_villages_are_not_limited(game):
    rich = game.village(0, 11, **RICH)
    assert ship(game, rich, game.village(0, 10, rich.player), 9_000) is None
