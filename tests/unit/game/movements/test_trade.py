"""Merchants and the market's offers."""

import pytest

from midgard_contracts.values import HOUR_MS, Resources
from midgard_contracts.views import OffersQuery
from midgard_contracts.visibility import Viewer
from midgard_projections.views.villages import offers_view, village_view
from tests.support.game_kit import wild_game

OFFER = {"gives": {"wood": 600}, "wants": {"iron": 200}}


@pytest.fixture(params=["midgard", "classic"])
def game(request):
    return wild_game(request.param, villages={"bare_field_output": 0})


@pytest.fixture
def ours(game):
    return game.village(5, 0, market=1, resources=700)


@pytest.fixture
def theirs(game):
    return game.village(17, 0, market=1)


def free(game, village):
    return village_view(game.world, Viewer(village.player), village.id, 0).free_merchants


def offer(game, village):
    game.send(village, "make_offer", **OFFER)
    return game.last("offer_made").offer


def test_merchants_carry_500_at_speed_12_and_are_free_once_home(game, ours, theirs):
    game.send(ours, "send_resources", x=17, y=0, resources={"wood": 500, "clay": 1})
    said = game.needs(ours, "send_resources", x=17, y=0, resources={"wood": 1})
    assert said == "not_enough_merchants: Needs 1 merchants, who carry 500 each; there are 0 free."
    game.advance(HOUR_MS)
    assert game.stock(theirs) == Resources(1_000, 501, 500, 500)
    assert game.reports(theirs.player) == ["resources_delivered"]
    game.advance(HOUR_MS - 1)
    assert free(game, ours) == 0
    game.advance(1)
    assert (free(game, ours), game.stock(ours).wood) == (2, 700)


def test_a_recalled_load_comes_home(game, ours, theirs):
    game.send(ours, "send_resources", x=17, y=0, resources={"wood": 500})
    game.send(ours, "recall_march", march=game.last("march_started").march)
    assert (game.stock(ours).wood, game.world.marches) == (1_200, {})


def test_what_cannot_be_sent(game, ours, theirs):
    for x in (0, 1, 2, 3, 5):
        code = game.refusal(ours, "send_resources", x=x, y=0, resources={"wood": 1})
        assert code == "invalid_target"
    said = game.needs(theirs, "send_resources", x=5, y=0, resources={"wood": 501})
    assert said.endswith("short of 1 wood.")
    said = game.needs(game.village(9, 9), "send_resources", x=5, y=0, resources={"wood": 1})
    assert said.startswith("requirements_not_met: Trade needs market at level 1")


def test_an_offer_holds_its_goods_and_merchants_until_it_is_withdrawn(game, ours, theirs):
    made = offer(game, ours)
    assert (game.stock(ours).wood, free(game, ours)) == (600, 0)
    (seen,) = offers_view(game.world, OffersQuery(), 0).offers
    assert (seen.id, seen.x, seen.gives.wood, seen.wants.iron) == (made, 5, 600, 200)
    assert game.refusal(theirs, "withdraw_offer", offer=made) == "forbidden"
    game.send(ours, "withdraw_offer", offer=made)
    assert game.refusal(ours, "withdraw_offer", offer=made) == "not_found"
    assert (game.stock(ours).wood, free(game, ours)) == (1_200, 2)


def test_on_acceptance_both_loads_set_out_and_neither_can_be_recalled(game, ours, theirs):
    made = offer(game, ours)
    game.send(theirs, "accept_offer", offer=made)
    assert game.refusal(theirs, "accept_offer", offer=made) == "not_found"
    assert (free(game, ours), free(game, theirs)) == (0, 1)
    for side in (ours, theirs):
        assert game.refusal(side, "recall_march", march=side.marches[0]) == "cannot_recall"
    game.give(ours, warehouse=2)
    game.advance(2 * HOUR_MS)
    assert game.stock(ours) == Resources(600, 1_200, 1_400, 1_200)
    assert game.stock(theirs) == Resources(1_100, 500, 300, 500)


def test_who_cannot_accept(game, ours):
    made = offer(game, ours)
    assert game.refusal(ours, "accept_offer", offer=made) == "invalid_target"
    assert game.refusal(game.village(9, 9), "accept_offer", offer=made) == "requirements_not_met"


@pytest.mark.parametrize("wants", [{"iron": 199}, {"iron": 1_801}, {"wood": 600}])
def test_an_offer_is_for_another_resource_within_one_to_three(game, ours, wants):
    said = game.needs(ours, "make_offer", gives={"wood": 600}, wants=wants)
    assert said == "invalid_offer: An offer gives one resource for another, between 1:3 and 3:1."


def test_a_cursor_skips_no_offer_when_an_earlier_one_ends(game, ours):
    game.give(ours, market=2)
    first, second = offer(game, ours), offer(game, ours)
    page = offers_view(game.world, OffersQuery(limit=1), 0)
    game.send(ours, "withdraw_offer", offer=first)
    rest = offers_view(game.world, OffersQuery(limit=1, after=page.next), 0)
    assert ([each.id for each in (*page.offers, *rest.offers)], rest.next) == (
        [first, second],
        None,
    )


def test_offers_are_paged_oldest_first(game, ours):
    game.give(ours, market=2)
    made = [offer(game, ours), offer(game, ours)]
    pages = [offers_view(game.world, OffersQuery(limit=1, offset=at), 0) for at in (0, 1)]
    assert [(page.offers[0].id, page.next_offset) for page in pages] == [
        (made[0], 1),
        (made[1], None),
    ]
