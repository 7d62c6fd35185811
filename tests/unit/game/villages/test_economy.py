"""Production, stock, capacity and upkeep."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, Resources
from midgard_services.game.kernel.arithmetic import round_half_up
from tests.support.game_kit import bare_game


def test_a_first_village_and_a_founded_one():
    game = bare_game()
    first = game.join()
    founded = game.village(0, 10, player=first.player)

    assert (game.stock(first), first.production) == (Resources.each(750), Resources(10, 10, 10, 15))
    assert (game.stock(founded), founded.production) == (
        Resources.each(500),
        Resources(8, 8, 8, 12),
    )
    assert (first.population, first.upkeep, first.capacity) == (4, 4, Resources.each(1_200))
    fields = {"woodcutter": [0] * 4, "clay_pit": [0] * 4, "iron_mine": [0] * 4, "farm": [0] * 6}
    assert first.buildings == fields | {"great_hall": [1], "warehouse": [1, 0], "granary": [1, 0]}


def test_bonuses_add_up_and_never_compound():
    game = bare_game(buildings={"iron_mine": {"levels": {"8": {"effect": 200}}}})
    village = game.give(game.join(), iron_mine=[8] * 4, foundry=5)
    assert village.production.iron == 1_200


def test_production_rounds_half_up():
    assert [round_half_up(tenths, 10) for tenths in (4_024, 4_025, 4_035)] == [402, 403, 404]
    game = bare_game()
    village = game.give(game.join(), woodcutter=[1, 1, 1, 3], farm=[2, 1])
    assert village.production.wood == 186  # 149 * 1.25 = 186.25
    assert game.give(village, woodcutter=[1, 1, 1, 4]).production.wood == 216  # 216.25
    assert game.give(village, woodcutter=[1, 1, 3, 3]).production.wood == 223  # 222.5


def test_the_beginners_bonus_lasts_seven_days():
    game = bare_game()
    village = game.give(game.join(), warehouse=10)
    game.advance(7 * DAY_MS - 1)
    assert village.production.wood == 10
    game.advance(1)
    assert village.production.wood == 8
    game.send(village, "note_activity")
    game.advance(DAY_MS)
    assert game.stock(village).wood == 750 + 7 * 240 + 192


def test_stock_keeps_its_fractions_however_often_it_is_settled():
    game = bare_game()
    village = game.village(0, 10)
    for _ in range(15):
        game.advance(MINUTE_MS)
        game.give(village, resources={"clay": 1})
    assert game.stock(village) == Resources(502, 517, 502, 502)


def test_capacities_add_up_and_the_excess_is_lost():
    game = bare_game()
    village = game.village(0, 10, warehouse=[1, 2], resources=9_000)
    game.advance(HOUR_MS)
    assert game.stock(village) == Resources(2_900, 2_900, 2_900, 1_200)

    game.give(village, warehouse=[0, 0], granary=0)
    game.give(village, warehouse=10, granary=10)
    assert game.stock(village) == Resources.each(800)


@pytest.mark.parametrize(("farm", "upkeep"), [(0, 12 - 2), (1, 24)])
def test_the_population_leaves_two_wheat_an_hour(farm, upkeep):
    assert bare_game().village(0, 10, woodcutter=[10] * 4, farm=farm).upkeep == upkeep


def test_units_eat_the_granary_down_to_zero_and_no_further():
    game = bare_game()
    village = game.village(0, 10, units={"berserker": 54})
    game.advance(2 * HOUR_MS)
    assert game.stock(village).wheat == 300
    game.advance(3 * HOUR_MS + 30 * MINUTE_MS)
    assert game.stock(village).wheat == 0
