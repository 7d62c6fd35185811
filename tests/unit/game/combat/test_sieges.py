"""Sieges, and all that follows from a lost village."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.game_kit import FED, GROWN, bare_game, wild_game

SURE = {"combat": {"catapult_chance_percent": 100, "most_siege_chance_percent": 100}}
BARE = {"great_hall": 1, "warehouse": 0, "granary": 0}


@pytest.mark.parametrize("ruleset", ["midgard", "classic"])
@pytest.mark.parametrize(("catapults", "chance"), [(1, 7), (11, 77), (12, 80)])
def test_each_surviving_catapult_adds_seven_percent(ruleset, catapults, chance):
    game = bare_game(ruleset)
    theirs = game.village(0, 12, warehouse=[2, 5], **GROWN)
    game.strike(game.village(0, 10, **FED), "siege", theirs, "warehouse", catapult=catapults)
    shot = game.last("battle_fought").bombardment
    assert (shot.chance_percent, shot.hit) == (chance, shot.roll < chance)
    assert theirs.buildings["warehouse"] == [2, 5 - shot.hit]


def test_the_dice_are_fair_and_a_hit_takes_one_level():
    game = bare_game("classic")
    ours, theirs = game.village(0, 10, units={"catapult": 600}), game.village(0, 11, farm=[10] * 6)
    for _ in range(120):
        game.send(ours, "siege", x=0, y=11, units={"catapult": 5}, building="farm")
    game.land()
    hits = sum(battle.bombardment.hit for battle in game.events("battle_fought"))
    assert 120 * 0.35 - 15 < hits < 120 * 0.35 + 15
    assert sum(theirs.buildings["farm"]) == 60 - hits


def test_a_lost_siege_and_one_on_a_missing_building_break_nothing():
    game = bare_game("classic", **SURE)
    ours, theirs = game.village(0, 10), game.village(0, 11)
    game.strike(ours, "siege", theirs, "stable", catapult=1)
    assert not game.last("battle_fought").bombardment.hit
    game.strike(ours, "siege", game.give(theirs, units={"huskarl": 5}), "great_hall", catapult=1)
    assert (game.last("battle_fought").bombardment, theirs.level("great_hall")) == (None, 1)


def test_a_siege_needs_a_catapult_and_a_players_village():
    game = wild_game("classic")
    ours, _ = game.village(5, 0, units={"catapult": 1, "ram": 1}), game.village(6, 0)
    said = game.needs(ours, "siege", x=6, y=0, units={"ram": 1}, building="wall")
    assert said == "requirements_not_met: A siege needs a catapult."
    for x in (0, 1, 2, 3, 5):
        code = game.refusal(ours, "siege", x=x, y=0, units={"catapult": 1}, building="wall")
        assert code == "invalid_target"


def test_a_players_only_village_is_never_razed():
    game = bare_game("classic", beginners={"shield_hours": 0}, **SURE)
    theirs = game.give(game.join(), **BARE)
    game.strike(game.village(0, 10, **FED), "siege", theirs, "great_hall", catapult=1)
    assert (theirs.population, game.world.site_at(theirs.x, theirs.y)) == (0, theirs)


def test_a_razed_first_village_leaves_no_timer_behind():
    game = bare_game("classic", beginners={"shield_hours": 0}, **SURE)
    theirs = game.give(game.join(), **BARE)
    other = game.village(5, 5, theirs.player)
    game.strike(game.village(0, 10, **FED), "siege", theirs, "great_hall", catapult=1)
    game.advance(7 * DAY_MS)
    assert game.world.players[other.player].villages == [other.id]


def test_later_waves_turn_home_from_a_razed_village_and_its_cell_is_free():
    game = bare_game("classic", **SURE)
    ours, theirs = game.village(0, 10, units={"catapult": 3}), game.village(0, 11, **BARE)
    for _ in range(3):
        game.send(ours, "siege", x=0, y=11, units={"catapult": 1}, building="great_hall")
    game.advance(HOUR_MS)
    assert game.reports(ours.player) == ["battle_fought", "march_thwarted", "march_thwarted"]
    assert game.reports(theirs.player) == ["battle_fought", "village_lost"]
    assert (ours.units, game.world.players[theirs.player].population) == ({"catapult": 3}, 4)
    assert game.village(0, 11, ours.player).id != theirs.id


def test_all_that_hangs_on_a_razed_village_ends():
    game = wild_game(fair_play=False, **SURE)
    doomed = game.village(3, 0, great_hall=5, barracks=1, market=1, resources=700, **FED)
    sister, oasis = game.village(20, 0, doomed.player, **FED), game.world.site_at(1, 0)
    game.strike(doomed, "claim_oasis", oasis, berserker=50)
    game.strike(doomed, "reinforce", sister, bondi=2)
    game.strike(sister, "reinforce", oasis, huskarl=4)
    game.march(game.give(doomed, units={"ram": 1}), "reinforce", sister, ram=1)
    game.send(doomed, "make_offer", gives={"wood": 10}, wants={"clay": 10})
    game.send(doomed, "train_units", unit="bondi", count=5)
    game.send(doomed, "send_resources", x=20, y=0, resources={"wood": 5})
    enemy = game.village(4, 0, units={"catapult": 1, "berserker": 900}, resources=700, **FED)
    game.send(enemy, "siege", x=3, y=0, units=dict(enemy.units), building="great_hall")
    game.advance(HOUR_MS // 2 - 1)
    game.send(doomed, "upgrade_building", building="woodcutter")
    game.give(doomed, barracks=0, market=0, farm=[0] * 6, **BARE)
    game.advance(1)

    world = game.world
    assert (world.site_at(3, 0), oasis.player) == (None, 0)
    assert (world.offers, world.batches, world.garrisons) == ({}, {}, {})
    assert {march.village for march in world.marches.values()} == {sister.id, enemy.id}
    game.advance(DAY_MS)
    assert (sister.units, sister.guests) == ({"huskarl": 4}, [])
