"""A hold as the world knows it."""

import pytest

from midgard_contracts.events.world import RoundWon
from midgard_contracts.values import DAY_MS, Resources
from midgard_services.game.holds.charters import end_with_round
from tests.support.game_kit import bare_game


@pytest.fixture
def game():
    return bare_game()


def founder(game, x=0):
    village = game.village(x, 10, great_hall=3, warehouse=10, granary=10, resources=1_000)
    game.send(village, "found_hold")
    return village, game.last("hold_founded").hold


def system(game, type_, **fields):
    return game.order({"type": type_, **fields}, operator="midgard")


def test_a_hold_needs_great_hall_3_and_costs_200_of_each(game):
    village = game.village(0, 10, great_hall=2, resources=200)
    assert game.refusal(village, "found_hold") == "requirements_not_met"
    before = game.stock(game.give(village, great_hall=3))

    game.send(village, "found_hold")

    assert before - game.stock(village) == Resources.each(200)


def test_only_the_owner_of_a_village_founds_from_it(game):
    village = game.village(0, 10, great_hall=3)
    assert game.refusal(game.join().player, "found_hold", village=village.id) == "forbidden"


def test_one_living_hold_and_one_in_three_days(game):
    village, hold = founder(game)
    assert game.refusal(village, "found_hold") == "hold_exists"
    system(game, "end_hold", hold=hold, outcome="lost")

    game.advance(3 * DAY_MS - 1)
    assert game.refusal(village, "found_hold") == "hold_cooldown"
    game.advance(1)
    game.send(village, "found_hold")

    assert game.world.players[village.player].hold == game.last("hold_founded").hold != hold


def test_each_stronghold_pays_300_of_each_exactly_once_and_scores(game):
    village, hold = founder(game)
    before = game.stock(village)

    answers = [system(game, "pay_tribute", hold=hold, stronghold=n).refusal for n in (7, 7, 8, 7)]

    assert [a and a.code for a in answers] == [None, "already_paid", None, "already_paid"]
    assert game.stock(village) - before == Resources.each(600)
    assert game.world.players[village.player].strongholds_razed == 2


def test_a_tribute_that_does_not_fit_is_reported(game):
    village, hold = founder(game)
    game.give(village, resources={"wood": 99_999})

    system(game, "pay_tribute", hold=hold, stronghold=7)

    assert game.last("tribute_paid").lost == game.last("store_overflowed").lost == Resources(300)
    assert game.last("store_overflowed").kept == Resources(0, 300, 300, 300)


def test_a_player_cannot_pay_tribute(game):
    village, hold = founder(game)
    assert game.refusal(village.player, "pay_tribute", hold=hold, stronghold=1) == "forbidden"


def test_a_hold_ends_with_its_village_and_pays_no_more(game):
    village, hold = founder(game)

    game.advance(31 * DAY_MS)  # its idle player's villages go to the NPCs

    assert game.world.villages[village.id].player == 0
    assert [(e.hold, e.ending) for e in game.events("hold_ended")] == [(hold, "village_lost")]
    assert system(game, "pay_tribute", hold=hold, stronghold=1).refusal.code == "hold_over"


def test_the_living_holds_end_with_the_round(game):
    (_, won), (village, living) = founder(game), founder(game, x=3)
    system(game, "end_hold", hold=won, outcome="won")

    ended = end_with_round(game.world, RoundWon(village.player))

    assert [(event.hold, event.ending) for event in ended] == [(living, "round_over")]


def test_a_ruleset_can_have_no_holds():
    game = bare_game(holds=False)
    assert game.refusal(game.village(0, 10, great_hall=3), "found_hold") == "requirements_not_met"
