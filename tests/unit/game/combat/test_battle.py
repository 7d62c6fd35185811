"""The arithmetic of a battle, and the same battles fought by real marches."""

import pytest

from midgard_contracts.events.combat import Odds
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import Resources
from midgard_services.game.combat.battle import fight
from midgard_services.game.combat.loot import load_of
from tests.support.game_kit import Game, bare_game

RULES = load_ruleset("midgard")

# Mission, attackers, defenders, odds; then what the attacker and the defender keep.
TABLE = {
    "rams": (
        *("attack", {"berserker": 50, "ram": 5}, {"huskarl": 30}, Odds(wall=3)),
        *({"berserker": 12, "ram": 1}, {}),
    ),
    "wall alone": ("attack", {"ulfhednar": 30}, {}, Odds(wall=2), {"ulfhednar": 29}, {}),
    "animals": ("attack", {"bondi": 20}, {"wolf": 10, "boar": 5}, Odds(), {"bondi": 10}, {}),
    "raid": ("raid", {"bondi": 40}, {"skjaldmaer": 50}, Odds(), {"bondi": 34}, {"skjaldmaer": 18}),
    "morale": (
        *("attack", {"berserker": 100}, {"skjaldmaer": 30}, Odds(0, 2_000, 500)),
        *({"berserker": 13}, {}),
    ),
    "draw": ("attack", {"bondi": 13}, {"skjaldmaer": 8}, Odds(), {}, {}),
}


@pytest.mark.parametrize("case", TABLE)
def test_the_worked_battles(case):
    mission, attackers, defenders, odds, attacker_keeps, defender_keeps = TABLE[case]
    outcome = fight(RULES, mission, attackers, [defenders], odds)
    assert outcome.attacker_survivors == attacker_keeps
    assert outcome.defender_survivors == (defender_keeps,)


@pytest.mark.parametrize("case", [case for case in TABLE if case != "animals"])
def test_the_worked_battles_by_real_marches(case):
    mission, attackers, defenders, odds, attacker_keeps, defender_keeps = TABLE[case]
    game = bare_game("classic")
    ours = game.village(0, 10, units=attackers)
    theirs = game.village(3, 14, units=defenders, wall=odds.wall)
    if odds.attacker_population:
        game.give(ours, woodcutter=[10] * 4, market=9)
        assert game.world.players[ours.player].population > 4 * 8

    march = game.march(ours, mission, theirs, **attackers)
    game.advance_to(2 * march.arrives_ms)

    assert (ours.units, theirs.units) == (attacker_keeps, defender_keeps)
    assert not game.world.marches
    if case == "rams":
        assert game.last("battle_fought").loot.total() == 360


def strengths(attackers, defenders, odds):
    found = fight(RULES, "attack", attackers, [defenders], odds).strengths
    return found.attack / found.scale, found.defence / found.scale


@pytest.mark.parametrize(
    ("attacker", "defender", "attack"),
    [(100, 200, 400), (100, 50, 200), (100, 34, 136), (100, 32, 132), (0, 0, 400), (9, None, 400)],
)
def test_morale_is_the_ratio_of_populations_within_its_bounds(attacker, defender, attack):
    assert strengths({"bondi": 10}, {}, Odds(0, attacker, defender))[0] == attack


def test_defence_is_blended_by_heads_of_infantry_and_cavalry_alone():
    army = {"bondi": 3, "ulfhednar": 1, "catapult": 9}
    assert strengths(army, {"huskarl": 10}, Odds())[1] == 10 * (60 + 10)
    assert strengths({"catapult": 9}, {"huskarl": 10}, Odds())[1] == 800


@pytest.mark.parametrize(("rams", "defence"), [(1, 1_066.4), (2, 974.4), (5, 885.6), (99, 800)])
def test_two_rams_lower_the_wall_by_a_level(rams, defence):
    assert strengths({"ram": rams}, {"huskarl": 10}, Odds(wall=3))[1] == defence


def test_settlers_and_ravens_share_their_sides_fate():
    army = {"bondi": 20, "settler": 3, "raven": 10}
    won = fight(RULES, "attack", army, [{"wolf": 10, "boar": 5}], Odds())
    assert won.attacker_survivors == {"bondi": 10, "settler": 1, "raven": 5}
    assert fight(RULES, "attack", {"bondi": 1}, [{"settler": 3}], Odds()).defender_survivors == (
        {},
    )


def test_a_winning_raider_keeps_nine_tenths():
    outcome = fight(RULES, "raid", {"bondi": 19}, [{"skjaldmaer": 11}], Odds())
    assert (outcome.winner, outcome.attacker_survivors) == ("attacker", {"bondi": 17})


@pytest.mark.parametrize(
    ("mission", "exposed", "morale", "load"),
    [
        ("attack", (100, 100, 100, 100), (1, 1), (13, 13, 12, 12)),
        ("raid", (100, 100, 100, 100), (1, 1), (7, 6, 6, 6)),
        ("attack", (10, 20, 30, 0), (1, 1), (8, 17, 25, 0)),
        ("attack", (10, 0, 0, 5), (1, 2), (5, 0, 0, 2)),
        ("attack", (0, 0, 0, 0), (1, 1), (0, 0, 0, 0)),
    ],
)
def test_a_load_is_split_by_largest_remainder(mission, exposed, morale, load):
    assert load_of(RULES, mission, {"bondi": 1}, Resources(*exposed), morale).amounts() == load


def test_only_half_the_capacity_is_exposed_and_the_load_comes_home():
    game = bare_game("classic")
    ours = game.village(0, 10, units={"bondi": 100}, warehouse=4)
    theirs = game.village(0, 16, resources=1_200, great_hall=3)

    game.march(ours, "attack", theirs, bondi=100)
    game.land()
    assert game.last("battle_fought").loot == Resources.each(600)
    assert game.stock(theirs) == Resources.each(600)
    game.land()

    assert game.stock(ours).wood == 500 + 2 * 8 + 600
    assert game.world.players[ours.player].plunder == 2_400


def test_each_side_scores_a_tenth_of_what_it_killed_and_the_wall_stands():
    game = bare_game("classic")
    ours = game.village(0, 10, units={"berserker": 50, "ram": 5})
    theirs = game.village(3, 14, units={"huskarl": 30}, wall=3)

    game.march(ours, "attack", theirs, berserker=50, ram=5)
    game.land()

    assert game.world.players[ours.player].attack_points == 30 * 680 // 10
    assert game.world.players[theirs.player].defence_points == (38 * 500 + 4 * 1_300) // 10
    assert theirs.level("wall") == 3


def test_the_owner_scores_what_a_bare_wall_kills():
    game = bare_game("classic")
    ours, theirs = game.village(0, 10, units={"ulfhednar": 30}), game.village(3, 14, wall=2)
    game.march(ours, "attack", theirs, ulfhednar=30)
    game.land()
    assert game.world.players[theirs.player].defence_points == 90


def test_an_npc_village_is_fought_without_morale_or_fair_play():
    game = Game()
    npc = next(v for v in game.world.villages.values() if v.npc.tier == 1)
    ours = game.give(game.join(), units={"bondi": 100}, farm=10)

    game.march(ours, "attack", npc, bondi=50)
    game.march(ours, "raid", npc, bondi=50)
    game.land()

    first, _ = game.events("battle_fought")
    assert first.attacker.survivors == {"bondi": 35}  # 50 * (1 - 420 / 2000) ** 1.5
    assert first.loot == Resources(438, 438, 437, 437)
    assert game.world.players[ours.player].shield_until_ms == 72 * 3_600_000
