"""Farm lists send many raids in one step, and remember how each came out."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_contracts.visibility import Viewer
from midgard_projections.views.targets import farm_lists_view
from tests.support.game_kit import GROWN, Game, bare_game


def save(game, village, cells, **options):
    targets = [{"x": x, "y": y, "units": {"bondi": 5}} for x, y in cells]
    game.send(village, "save_farm_list", name="Near", targets=targets, **options)
    return game.last("farm_list_saved").farm_list


def farms(game, village):
    return farm_lists_view(game.world, Viewer(village.player), game.world.now_ms).lists[0].targets


@pytest.fixture
def game():
    game = bare_game()
    game.home = game.village(0, 10, units={"bondi": 15}, **GROWN)
    return game


def test_each_target_is_raided_or_skipped_and_shows_what_came_of_it(game):
    game.village(0, 11, **GROWN)
    game.village(0, 12)
    game.village(0, 13, units={"huskarl": 50}, **GROWN)
    saved = save(game, game.home, [(0, 11), (0, 12), (0, 13), (0, 14)])
    game.send(game.home, "send_farm_list", farm_list=saved)
    game.advance(HOUR_MS // 2)
    easy, small, strong, empty = farms(game, game.home)
    assert (easy.last.outcome, easy.last.loot.total(), easy.next_raid_ms) == ("won", 125, HOUR_MS)
    assert (small.skipped, small.protection.reason) == ("target_protected", "small")
    assert (strong.last.outcome, strong.last.losses) == ("lost", {"bondi": 1})
    assert (empty.skipped, empty.last) == ("invalid_target", None)
    save(game, game.home, [(0, 11)], farm_list=saved)
    assert [farm.last for farm in farms(game, game.home)] == [easy.last]


def test_a_hundred_raids_get_ids_that_no_later_order_takes():
    game = Game()
    home = game.give(game.join(), units={"bondi": 501}, **GROWN)
    cells = [(oasis.x, oasis.y) for oasis in game.world.oases.values()][:100]
    game.send(home, "send_farm_list", farm_list=save(game, home, cells))
    game.send(home, "raid", x=cells[0][0], y=cells[0][1], units={"bondi": 1})
    assert len(game.world.marches) == 101
    assert game.last("march_started").march > max(game.last("farm_list_sent").marches)
    game.advance(6 * DAY_MS)
    assert all(farm.last for farm in farms(game, home))


def test_lists_are_private_and_bounded(game):
    saved, other = save(game, game.home, [(0, 11)]), game.village(0, 11)
    for command in ("send_farm_list", "delete_farm_list"):
        assert game.refusal(other, command, farm_list=saved) == "not_found"
    target = {"x": 0, "y": 11, "units": {"bondi": 1}}
    assert (
        game.refusal(game.home, "save_farm_list", name="Twice", targets=[target] * 2)
        == "invalid_command"
    )
    for _ in range(19):
        save(game, game.home, [(0, 11)])
    assert (
        game.refusal(game.home, "save_farm_list", name="More", targets=[target]) == "too_many_lists"
    )
    game.send(game.home, "delete_farm_list", farm_list=saved)
    assert len(game.world.farm_lists) == 19
