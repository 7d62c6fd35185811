"""A timed march that no longer has all its units."""

from midgard_contracts.alliance_views import TimedMarchesQuery
from midgard_contracts.values import HOUR_MS
from midgard_contracts.visibility import Viewer
from midgard_projections.views.timed_marches import timed_marches_view
from tests.support.game_kit import GROWN, bare_game


def ordered(**options):
    game = bare_game()
    village = game.village(0, 10, units={"bondi": 10, "ram": 1}, barracks=1, **GROWN)
    game.village(0, 16, **GROWN)
    units = {"bondi": 10, "ram": 1}
    game.send(village, "attack", x=0, y=16, units=units, arrive_at_ms=5 * HOUR_MS, **options)
    return game, village


def missing(game, village):
    view = timed_marches_view(
        game.world, Viewer(village.player), TimedMarchesQuery(), game.world.now_ms
    )
    return [march.missing for march in view.marches]


def test_the_view_warns_as_soon_as_it_cannot_leave_whole():
    game, village = ordered()
    assert missing(game, village) == [None]
    game.send(village, "disband_units", units={"bondi": 3})
    assert missing(game, village) == [{"bondi": 3}]
    game.send(village, "train_units", unit="bondi", count=2)
    assert missing(game, village) == [{"bondi": 1}]
    game.advance(3 * HOUR_MS)
    assert game.last("timed_march_failed").code == "not_enough_units"


def test_an_earlier_march_takes_the_units_of_a_later_one():
    game, village = ordered()
    game.send(village, "attack", x=0, y=16, units={"bondi": 4}, arrive_at_ms=6 * HOUR_MS)
    game.send(village, "attack", x=0, y=16, units={"bondi": 4}, arrive_at_ms=12 * HOUR_MS)
    assert missing(game, village) == [None, {"bondi": 4}, None]


def test_it_can_leave_with_what_there_is_and_still_keeps_its_time():
    game, village = ordered(allow_fewer=True)
    game.send(village, "disband_units", units={"bondi": 3, "ram": 1})
    game.advance(3 * HOUR_MS)
    [march] = game.world.marches.values()
    assert (march.units, march.arrives_ms) == ({"bondi": 7}, 5 * HOUR_MS)


def test_with_no_unit_left_it_fails():
    game, village = ordered(allow_fewer=True)
    game.send(village, "disband_units", units={"bondi": 10, "ram": 1})
    game.advance(3 * HOUR_MS)
    assert game.last("timed_march_failed").code == "not_enough_units"
