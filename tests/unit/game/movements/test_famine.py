"""Famine. A village with 122 units and no farms makes 12 wheat an hour, and eats 126."""

import pytest

from midgard_contracts.events.villages import FamineStruck
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS
from midgard_contracts.visibility import Viewer
from midgard_projections.views.villages import village_view
from tests.support.game_kit import FED, bare_game, wild_game

NO_STOCK = {"villages": {"founded_stock": 0}}


@pytest.fixture(params=["midgard", "classic"])
def game(request):
    return bare_game(request.param, **NO_STOCK)


def test_each_hour_takes_a_share_of_every_kind_rounded_up(game):
    ours = game.village(0, 10, units={"bondi": 120, "raven": 2}, resources={"wheat": 114})
    assert village_view(game.world, Viewer(ours.player), ours.id, 0).famine_ms == 2 * HOUR_MS
    game.advance(2 * HOUR_MS - 1)
    assert ours.units == {"bondi": 120, "raven": 2}
    game.advance(1)
    assert ours.units == {"bondi": 108, "raven": 1}  # 9.5% of each
    game.advance(HOUR_MS)
    assert ours.units == {"bondi": 98}  # 101 / 12 %
    assert game.reports(ours.player) == ["famine_struck"] * 2


def test_the_report_counts_the_dead(game):
    game.village(0, 10, units={"bondi": 120, "raven": 2})
    game.advance(HOUR_MS)
    events = [event for record in game.records for event in record.events]
    (famine,) = [event for event in events if isinstance(event, FamineStruck)]
    assert famine.starved == {"bondi": 12, "raven": 1}


def test_famine_ends_when_the_village_feeds_itself(game):
    ours = game.village(0, 10, units={"bondi": 122})
    game.advance(7 * DAY_MS)
    assert (ours.units, game.world.agenda.due_ms("famine", ours.id)) == ({"bondi": 8}, None)


def test_a_vast_deficit_takes_all_and_no_more(game):
    ours = game.village(0, 10, units={"bondi": 5_000})
    game.advance(HOUR_MS)
    assert ours.units == {}


def test_the_clock_pauses_and_never_resets(game):
    ours = game.village(0, 10, units={"bondi": 122})
    game.advance(40 * MINUTE_MS)
    game.give(ours, farm=10)
    game.advance(1)
    game.give(ours, farm=0)
    game.advance(20 * MINUTE_MS - 1)
    assert ours.units == {"bondi": 122}
    game.advance(10)
    assert ours.units == {"bondi": 110}


def test_one_wheat_every_fifty_minutes_saves_nobody(game):
    ours = game.village(0, 10, units={"bondi": 122})
    for _ in range(4):
        game.advance(50 * MINUTE_MS)
        game.give(ours, resources={"wheat": 1})
    assert len(game.events("famine_struck")) == 3
    assert ours.units["bondi"] < 100


def test_guests_starve_with_their_host_and_not_with_their_home(game):
    host = game.village(0, 10)
    home = game.village(0, 11, host.player, **FED)
    march = game.strike(home, "reinforce", host, bondi=122)
    game.advance(HOUR_MS + MINUTE_MS)
    assert game.world.garrisons[march.id].units == {"bondi": 110}


def test_an_army_parked_in_an_oasis_starves_all_the_same():
    game = wild_game(**NO_STOCK)
    ours, oasis = game.village(3, 0, great_hall=5), game.world.site_at(1, 0)
    game.strike(ours, "claim_oasis", oasis, bondi=100)
    garrison = game.world.garrisons[game.strike(ours, "reinforce", oasis, raven=1).id]
    game.advance(DAY_MS)
    assert (garrison.units, game.world.garrisons) == ({}, {})


def test_a_march_that_loses_its_last_unit_vanishes_with_its_load():
    game = bare_game("classic", **NO_STOCK)
    ours, theirs = game.village(0, 10), game.village(0, -10, resources=500)
    march = game.strike(ours, "attack", theirs, bondi=1)
    assert game.stock(march).total() == 50
    game.give(ours, units={"ram": 100})
    game.advance(2 * HOUR_MS)
    assert (game.world.marches, game.last("resources_moved").sink) == ({}, "ruin")
