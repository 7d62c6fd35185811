"""A vacation stands a player's villages still, and is no safe for anybody else."""

import pytest
from msgspec.structs import replace

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.alliance_kit import clan
from tests.support.game_kit import GROWN, bare_game


@pytest.fixture
def game():
    game = bare_game("saga")
    game.home = game.village(
        0, 10, barracks=1, market=1, warehouse=10, granary=10, resources=20_000, **GROWN
    )
    game.other = game.village(0, 19, units={"bondi": 9, "ram": 1}, market=1, **GROWN)
    return game


def test_villages_stand_still_and_then_go_on_where_they_were(game):
    home = game.home
    game.send(home, "start_vacation", days=14)
    game.advance(DAY_MS - HOUR_MS)
    game.send(home, "train_units", unit="bondi", count=20)
    for _ in range(5):
        game.send(home, "upgrade_building", building="great_hall")
    game.advance(HOUR_MS)
    before = game.view(home)
    assert before.build_queue
    game.advance(14 * DAY_MS - 1)
    assert replace(game.view(home), position=0, as_of_ms=0) == replace(
        before, position=0, as_of_ms=0
    )
    assert game.refusal(home, "upgrade_building", building="farm") == "on_vacation"
    game.advance(1)
    after = game.view(home)
    assert (after.stock, after.units, after.production.wood > 0) == (
        before.stock,
        {"bondi": 3},
        True,
    )
    game.advance(DAY_MS)
    assert game.view(home).units == {"bondi": 20}
    assert not [
        each
        for each in game.events("resources_moved")
        if (each.sink, each.source_id) == ("decay", home.id)
    ]


def test_it_cannot_be_attacked_or_scouted(game):
    game.send(game.home, "start_vacation", days=2)
    game.advance(DAY_MS)
    game.give(game.other, units={"raven": 1})
    for mission, units in (("attack", {"bondi": 1}), ("scout", {"raven": 1})):
        refusal = game.ask(game.other, mission, x=0, y=10, units=units).refusal
        assert (refusal.code, refusal.facts.until_ms) == ("target_protected", 3 * DAY_MS)


@pytest.mark.parametrize("direction", ["to", "from"])
def test_a_hostile_march_blocks_it_and_costs_no_days(game, direction):
    game.send(game.home, "start_vacation", days=2)
    game.advance(DAY_MS - 1)
    ends = game.other, game.give(game.home, units={"ram": 1})
    attacker, target = ends if direction == "to" else reversed(ends)
    game.march(attacker, "attack", target, ram=1)
    game.advance(1)
    changed = game.last("vacation_changed")
    assert (changed.state, changed.days_used) == ("blocked", 0)


def test_it_takes_in_no_goods_or_guests_from_the_notice_on(game):
    clan(game, game.home, game.other)
    game.strike(game.other, "reinforce", game.home, huskarl=5)
    game.march(game.other, "reinforce", game.home, bondi=1)
    game.send(game.other, "send_resources", x=0, y=10, resources={"wood": 1})
    game.send(game.home, "start_vacation", days=2)
    assert (
        game.refusal(game.other, "send_resources", x=0, y=10, resources={"wood": 1})
        == "on_vacation"
    )
    game.advance(DAY_MS)
    assert [each.code for each in game.events("march_thwarted")] == ["on_vacation"] * 2
    assert not game.world.garrisons


def test_days_are_bounded_and_an_early_end_gives_back_only_whole_unused_days(game):
    assert game.refusal(game.home, "start_vacation", days=1) == "vacation_limit"
    game.send(game.home, "start_vacation", days=10)
    game.advance(3 * DAY_MS + 1)
    game.send(game.home, "end_vacation")
    assert game.refusal(game.home, "start_vacation", days=12) == "vacation_limit"
    game.send(game.home, "start_vacation", days=11)
