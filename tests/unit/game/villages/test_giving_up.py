"""Disbanding units, cancelling training and demolishing, in every ruleset."""

import pytest

from midgard_contracts.values import DAY_MS, MINUTE_MS, Resources
from tests.support.game_kit import FED, bare_game

EACH_MS = 18 * MINUTE_MS * 95 // 100


@pytest.fixture(params=["midgard", "classic", "saga"])
def game(request):
    return bare_game(request.param)


def test_disbanding_ends_a_famine(game):
    village = game.village(0, 10, units={"huskarl": 500})
    assert game.view(village).famine_ms
    assert game.refusal(village, "disband_units", units={"huskarl": 501}) == "not_enough_units"
    stock = game.stock(village)
    game.send(village, "disband_units", units={"huskarl": 500})
    assert (game.view(village).famine_ms, game.stock(village)) == (None, stock)


@pytest.mark.parametrize(("which", "refunded"), [(0, 3), (1, 4)])
def test_a_cancelled_batch_refunds_the_rest_and_later_ones_move_up(game, which, refunded):
    village = game.village(0, 10, barracks=1, warehouse=10, granary=10, resources=9_000, **FED)
    for count in (5, 4, 1):
        game.send(village, "train_units", unit="bondi", count=count)
    game.advance(2 * EACH_MS + 7)
    game.send(village, "cancel_training", batch=village.batches[which])
    assert (
        game.last("training_cancelled").refund == Resources(95, 75, 40, 30) * refunded * 80 // 100
    )
    done_ms = game.view(village).training_queue[-1].done_ms
    assert done_ms == (7 * EACH_MS + 7 if which == 0 else 6 * EACH_MS)
    game.advance_to(done_ms - 1)
    assert game.view(village).units == {"bondi": 10 - refunded - 1}
    game.advance(1)
    assert (village.units, village.batches) == ({"bondi": 10 - refunded}, [])
    assert game.refusal(village, "cancel_training", batch=1) == "not_found"


def test_a_demolition_is_a_free_job_that_takes_one_level(game):
    village = game.village(0, 10, market=2)
    for _ in range(2):
        game.send(village, "demolish_building", building="market")
    assert game.refusal(village, "demolish_building", building="market") == "invalid_target"
    assert [(job.level, job.demolition) for job in game.view(village).build_queue] == [
        (1, True),
        (0, True),
    ]
    game.send(village, "cancel_build", job=village.jobs[1].id)
    game.advance(DAY_MS)
    assert (village.level("market"), game.last("building_demolished").level) == (1, 1)
    assert [each.source for each in game.events("resources_moved")] == ["founding"] * 2


def test_demolishing_everything_razes_no_village(game):
    village = game.village(0, 10)
    for building in ("great_hall", "warehouse", "granary"):
        game.send(village, "demolish_building", building=building)
    game.advance(DAY_MS)
    assert (game.world.site_at(0, 10), village.population) == (village, 0)
