"""The generated land, its fog, and paths over it."""

import pytest

from midgard_contracts.ruleset.files import RulesetError, ruleset_from
from midgard_services.holds import game
from midgard_services.holds.game.paths import direct_path, find_path, path_cost
from tests.support.hold_kit import RULES, Field, changed


def test_a_new_hold_shows_its_castle_and_30_tiles_round_it():
    hold = game.found(RULES, "a")
    seen = game.picture(hold)

    assert (seen.gold, len(seen.land), len(seen.land[0])) == (1_000, 160, 160)
    assert [(b.kind, b.hp, b.radius) for b in seen.buildings] == [("castle", 3_000, 10)]
    for y, row in enumerate(seen.land):
        assert [t != "?" for t in row] == [(x - 80) ** 2 + (y - 80) ** 2 <= 900 for x in range(160)]
    assert hold.enemies
    assert seen.enemies == seen.strongholds == ()
    assert 0 < len(seen.chests) < len(hold.chests)
    assert set(hold.terrain) == set(b".fm~")
    assert game.found(RULES, "a").terrain == hold.terrain != game.found(RULES, "b").terrain


@pytest.mark.parametrize("seed", "abcd")
def test_every_stronghold_can_be_reached_on_foot_even_on_drowned_land(seed):
    hold = game.found(changed(RULES, land={"water_percent": 40}), seed)

    for stronghold in hold.strongholds.values():
        path = find_path(hold.ground, hold.tile_of(hold.castle), hold.tile_of(stronghold))
        assert path[0] == hold.tile_of(stronghold)
        assert ord("~") not in {hold.terrain[tile] for tile in path}


def test_a_path_costs_at_most_a_fifth_more_than_the_cheapest():
    hold = game.found(RULES, "a")
    castle = hold.tile_of(hold.castle)
    for start in map(hold.tile_of, hold.chests.values()):
        cheapest = [hold.way_to_castle[start]]
        while cheapest[0] != castle:
            cheapest.insert(0, hold.way_to_castle[cheapest[0]])
        least = path_cost(hold.ground, start, cheapest)
        cost = path_cost(hold.ground, start, direct_path(hold.ground, start, castle))
        assert least <= cost <= least * 1.2


def crossing(field):
    ranger = field.adventurer("ranger", 70, 100)
    field.post("explore", x=90, y=100, reward=2_000)
    trail = []
    field.until(lambda: trail.append((ranger.x, ranger.y)) or not field.hold.bounties)
    return trail


def test_a_road_takes_one_tick_a_tile_and_is_worth_a_detour():
    paved, beside = Field(), Field()
    for x in range(70, 91):
        paved.build("road", x, 100)
        beside.build("road", x, 102)

    assert len(crossing(paved)) == 20
    assert len(crossing(Field())) == 39
    assert (80, 102) in crossing(beside)


@pytest.mark.parametrize("letter", "~m")
def test_a_walker_goes_round_water_and_marsh(letter):
    field, patch = Field(), {(x, y) for x in range(77, 84) for y in range(98, 103)}
    field.paint(letter, patch)

    assert not patch & set(crossing(field))


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"founding_needs": {"great_hal": 3}}, "holds.founding_needs"),
        ({"land": {"size": 100}}, r"holds.strongholds\[0\].distance"),
        ({"land": {"road_cost": 2}}, "holds.land.open_cost"),
        ({"buildings": {"inn": {"lodges": [3]}}}, "holds.buildings.inn.lodges"),
        ({"classes": {"mage": False}}, "holds.buildings.mage_tower.recruits"),
        ({"classes": {"mage": {"hp": [9, 1]}}}, "holds.classes.mage.hp"),
        ({"enemies": {"raider": False}}, "from_wave = 1"),
    ],
)
def test_unplayable_figures_are_named(changes, key):
    with pytest.raises(RulesetError, match=key):
        ruleset_from({"extends": "midgard", "holds": changes})
