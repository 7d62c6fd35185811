"""Founding villages, and intercepting those who would."""

from fractions import Fraction
from types import SimpleNamespace as Cell

import pytest
from hypothesis import given
from hypothesis import strategies as st

from midgard_contracts.values import HOUR_MS, Resources
from midgard_contracts.views import MarchesQuery
from midgard_contracts.visibility import Viewer
from midgard_projections.views.villages import marches_view
from midgard_services.game.movements.pursuit import meeting
from tests.support.game_kit import FED, bare_game

NEEDS = {"great_hall": 10, "warehouse": 10, "granary": 10, "residence": 10}
GOAL = Cell(x=12, y=10)


@pytest.fixture(params=["midgard", "classic"])
def game(request):
    return bare_game(request.param)


def mother(game, x=0, y=10, **units):
    return game.village(x, y, units={"settler": 3} | units, **FED, **NEEDS)


def party_of(game, x=0, y=10, **escort):
    return game.march(mother(game, x, y, **escort), "found_village", GOAL, settler=3, **escort)


def chase(game, party, x, y, **units):
    hunter = game.village(x, y, units=units, **FED)
    game.send(hunter, "intercept", march=party.id, units=units)
    return game.world.marches[game.last("march_started").march]


def test_settlers_are_used_up_and_their_escort_stays(game):
    party = party_of(game, bondi=5)
    game.land()
    village = game.world.site_at(12, 10)
    assert (game.world.now_ms, village.player, village.capital) == (
        3 * HOUR_MS,
        party.player,
        False,
    )
    assert (village.units, game.stock(village)) == ({"bondi": 5}, Resources.each(500))
    assert (village.production, village.upkeep) == (Resources(8, 8, 8, 12), 4 + 5)
    assert not game.world.marches


@pytest.mark.parametrize("building", NEEDS)
def test_founding_needs_four_buildings_at_level_ten(game, building):
    ours = game.give(mother(game), **{building: 9})
    said = game.needs(ours, "found_village", x=12, y=10, units={"settler": 3})
    assert said.startswith(f"requirements_not_met: Founding a village needs {building} at level 10")


@pytest.mark.parametrize(
    ("units", "needed"),
    [
        ({"settler": 2}, "exactly 3 settlers, not 2"),
        ({"settler": 4}, "exactly 3 settlers, not 4"),
        ({"settler": 3, "ram": 1}, "no rams or catapults"),
        ({"settler": 3, "catapult": 1}, "no rams or catapults"),
    ],
)
def test_a_wrong_party_is_refused_and_nothing_changes(game, units, needed):
    ours = mother(game, **units)
    assert needed in game.needs(ours, "found_village", x=12, y=10, units=units)
    assert (ours.units, game.world.marches) == (units, {})


def test_the_cell_must_be_empty_and_not_reserved(game):
    ours = mother(game)
    reserved = game.world.grid.cell(game.world.reserved["rim"][0])
    for (x, y), state in (((0, 0), "taken"), ((0, 10), "taken"), (reserved, "reserved")):
        said = game.needs(ours, "found_village", x=x, y=y, units={"settler": 3})
        assert said.startswith(f"invalid_target: {x},{y} is {state}")


def test_of_two_parties_in_one_millisecond_the_first_sent_founds_and_the_other_goes_home(game):
    first, second = party_of(game), party_of(game, 12, -2, bondi=2)
    game.advance(6 * HOUR_MS)
    assert game.world.site_at(12, 10).player == first.player
    assert game.world.villages[second.village].units == {"settler": 3, "bondi": 2}
    assert game.reports(second.player) == ["march_thwarted"]


def test_a_party_that_famine_has_thinned_turns_home(game):
    ours = game.village(0, 10, units={"settler": 3, "ram": 80}, **NEEDS)
    party = game.march(ours, "found_village", GOAL, settler=3)
    game.land()
    assert (party.units, party.returning) == ({"settler": 2}, True)
    assert game.world.site_at(12, 10) is None


def test_a_partys_route_is_public_and_its_escort_is_not(game):
    party = party_of(game, bondi=5)
    (seen,) = marches_view(game.world, Viewer(99), MarchesQuery(), [party.id], 0).marches
    assert (seen.x, seen.y, seen.arrives_ms, seen.units) == (12, 10, 3 * HOUR_MS, None)


@pytest.mark.parametrize(
    ("escort", "left"),
    [
        ({}, {}),
        ({"skjaldmaer": 2}, {}),
        ({"skjaldmaer": 8}, {}),  # a draw
        ({"skjaldmaer": 9}, {"settler": 3}),  # a win that no escort survives
        ({"skjaldmaer": 32}, {"settler": 3, "skjaldmaer": 21}),
    ],
)
def test_settlers_go_on_only_if_their_escort_wins(game, escort, left):
    party = party_of(game, **escort)
    hunter = chase(game, party, 10, 10, bondi=13)  # head on, at 4 and 6 fields an hour
    assert (hunter.arrives_ms, hunter.x, hunter.y) == (HOUR_MS, 4, 10)
    assert game.last("march_started").watcher == party.player
    game.land()
    assert (party.units, party.id in game.world.marches) == (left, bool(left))
    assert game.reports(party.player) == ["battle_fought"]
    game.advance_to(3 * HOUR_MS)
    assert bool(game.world.site_at(12, 10)) == bool(left)


def test_an_interceptor_whose_prey_is_gone_turns_home_from_the_meeting_point(game):
    party = party_of(game)
    hunter = chase(game, party, 10, 10, bondi=1)
    game.send(party.player, "recall_march", march=party.id)
    game.land()
    assert (game.reports(hunter.player), hunter.arrives_ms) == (["march_thwarted"], 2 * HOUR_MS)


def test_what_cannot_be_intercepted(game):
    party, units = party_of(game, bondi=1), {"bondi": 1}
    home, late = game.world.villages[party.village], game.village(-6, 10, units=units)
    # It would draw level just as the party arrives.
    assert game.refusal(late, "intercept", march=party.id, units=units) == "cannot_intercept"
    game.give(home, units={"bondi": 2})
    assert game.refusal(home, "intercept", march=party.id, units=units) == "invalid_target"
    other = game.march(home, "reinforce", game.village(5, 5, home.player), bondi=1)
    assert game.refusal(late, "intercept", march=other.id, units=units) == "invalid_target"


def test_intercepting_ends_ones_shield(game):
    hunter = chase(game, party_of(game), 10, 10, bondi=1)
    assert game.world.players[hunter.player].shield_until_ms == 0


CELLS = st.builds(Cell, x=st.integers(-6, 6), y=st.integers(-6, 6))


@given(CELLS, CELLS, CELLS, st.integers(0, 59), st.integers(1, 12))
def test_the_meeting_is_the_first_millisecond_in_reach(origin, home, goal, now_ms, pace):
    """With marches of 60 ms, so that every millisecond can be tried."""
    speed = pace * HOUR_MS // 60
    march = Cell(x=goal.x, y=goal.y, departed_ms=0, arrives_ms=60)

    def in_reach(at_ms):
        x = home.x + Fraction((goal.x - home.x) * at_ms, 60) - origin.x
        y = home.y + Fraction((goal.y - home.y) * at_ms, 60) - origin.y
        return x * x + y * y <= Fraction(speed * (at_ms - now_ms), HOUR_MS) ** 2

    met = meeting(origin, speed, home, march, now_ms)
    assert (met and now_ms + met.after_ms) == next(filter(in_reach, range(now_ms, 60)), None)
