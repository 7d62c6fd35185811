"""The thirteen buildings: where they stand, what they cost, and what they do."""

import pytest

from midgard_services.holds import game
from midgard_services.holds.game.entities import Chest
from midgard_services.holds.game.fighting import damage_building, wound_adventurer
from tests.support.hold_kit import Field


@pytest.mark.parametrize(
    ("kind", "gold", "hp", "upgrades"),
    [
        ("barracks", 150, 900, ()),
        ("mage_tower", 200, 750, ()),
        ("ranger_lodge", 150, 750, ()),
        ("guard_post", 120, 1_050, ()),
        ("builders_guild", 100, 600, ()),
        ("market", 300, 600, (400, 600)),
        ("smithy", 200, 900, (300, 500)),
        ("library", 250, 750, (400, 600)),
        ("inn", 120, 600, (200, 350)),
        ("arrow_tower", 250, 150, (300, 500)),
        ("fountain", 80, 300, ()),
        ("garden", 60, 300, ()),
        ("road", 0, 1, ()),
    ],
)
def test_prices_and_hp(kind, gold, hp, upgrades):
    field = Field()
    building = field.build(kind)
    assert field.hold.gold == 10_000 - gold
    for price in upgrades:
        field.hold.gold = price - 1
        assert field.refused("improve_building", building=building.id) == "not_enough_gold"
        field.hold.gold = price
        field.do("improve_building", building=building.id)
        assert field.hold.gold == 0
    assert field.refused("improve_building", building=building.id) in (
        "max_level",
        "invalid_target",
    )

    damage_building(field.hold, building, hp - 1)
    assert len(game.picture(field.hold).buildings) == 2
    damage_building(field.hold, building, 1)
    assert len(game.picture(field.hold).buildings) == 1


@pytest.mark.parametrize(
    ("kind", "x", "y", "code"),
    [
        ("fountain", 90, 80, "in_castle_area"),
        ("inn", 91, 80, "in_castle_area"),
        ("inn", 61, 80, "on_water"),
        ("inn", 97, 82, "occupied"),
        ("road", 80, 95, "occupied"),
        ("inn", 81, 61, "on_chest"),
        ("fountain", 111, 80, "under_fog"),
        ("fountain", 0, 0, "under_fog"),
        ("fountain", 160, 80, "off_the_land"),
        ("market", 80, 100, "not_enough_gold"),
        ("palace", 80, 100, "unknown_building"),
    ],
)
def test_a_bad_placement_is_refused_as_the_dry_run_says(kind, x, y, code):
    field = Field()
    field.build("garden", 95, 80)
    field.build("road", 80, 95)
    field.paint("~", [(60, 80)])
    field.hold.chests[99], field.hold.gold = Chest(99, 80, 60, 50), 299

    assert game.check_placement(field.hold, kind, x, y).code == code
    assert field.refused("place_building", kind=kind, x=x, y=y) == code
    assert game.check_placement(field.hold, "fountain", 91, 80).valid


@pytest.mark.parametrize(
    ("building", "kind"),
    [
        ("barracks", "warrior"),
        ("mage_tower", "mage"),
        ("ranger_lodge", "ranger"),
        ("guard_post", "guard"),
        ("builders_guild", "builder"),
    ],
)
def test_each_copy_recruits_every_15_ticks_while_it_houses_fewer_than_3(building, kind):
    field = Field(foes={"stronghold_range": 0})
    field.build(building)
    field.build(building, 65, 80)
    field.run(100)
    wound_adventurer(field.hold, next(iter(field.hold.adventurers.values())), 999)
    field.run(40)

    recruited = field.all("adventurer_recruited")
    assert [event.tick for event in recruited] == [15, 15, 30, 30, 45, 45, 115]
    assert {event.kind for event in recruited} == {kind}


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_market_pays_30_a_level_every_360_ticks(level):
    field = Field()
    field.build("market", level=level)
    gold = field.hold.gold
    field.run(720)

    assert [event.tick for event in field.all("market_paid")] == [360, 720]
    assert field.hold.gold == gold + 2 * 30 * level


@pytest.mark.parametrize(
    ("level", "away", "shot"), [(1, 20, 8), (1, 21, 0), (2, 9, 14), (3, 9, 22)]
)
def test_a_tower_shoots_within_20_tiles(level, away, shot):
    field = Field()
    field.build("arrow_tower", level=level)
    wolf = field.enemy("wolf", 95 + away, 80)
    field.run(5)

    assert wolf.max_hp - wolf.hp == shot


@pytest.mark.parametrize(("level", "beds"), [(1, 3), (2, 4), (3, 5)])
def test_an_inn_lodges_3_4_or_5_and_the_castle_3(level, beds):
    field = Field()
    inn = field.build("inn", level=level)
    hurt = [field.adventurer("warrior", hp=1) for _ in range(10)]
    field.run(40)

    inside = [one.inside for one in hurt]
    assert (inside.count(inn.id), inside.count(field.hold.castle.id)) == (beds, 3)
    field.until(lambda: all(one.hp == one.max_hp for one in hurt))


def test_a_guest_is_safe_until_the_inn_falls_and_is_then_outside_at_once():
    field = Field()
    inn, guest = field.build("inn"), field.adventurer("warrior", hp=1)
    field.run(1)
    field.enemy("troll", 96, 80, still=False)
    inn.hp = 60
    field.until(lambda: not guest.inside)

    assert field.all("building_fell")[0].tick == field.hold.tick
    assert guest.hp > 1


def test_buildings_regrow_slowly_and_builders_repair_them_unasked():
    field = Field()
    inn = field.build("inn")
    inn.hp = 400
    field.run(100)
    assert inn.hp == 410

    field.adventurer("builder", 65, 80)
    assert field.until(lambda: inn.hp == 600) < 200


@pytest.mark.parametrize("level", [1, 2, 3])
def test_adventurers_buy_the_best_that_a_smithy_has_with_their_own_gold(level):
    field = Field()
    field.build("smithy", level=level)
    rich, poor = (field.adventurer("warrior", 100, 80, gold=gold) for gold in (2_000, 59))
    field.run(30)

    assert (rich.weapon, rich.armour, poor.weapon, poor.gold) == (level, level, 0, 59)
    assert rich.gold == 2_000 - 2 * sum([60, 150, 300][:level])


def test_a_library_teaches_more_with_each_level():
    field = Field()
    assert field.refused("research_skill", skill="swordplay") == "requirements_not_met"
    library = field.build("library")
    field.do("research_skill", skill="swordplay")
    assert field.refused("research_skill", skill="swordplay") == "already_researched"
    assert field.refused("research_skill", skill="juggling") == "unknown_skill"
    assert field.refused("research_skill", skill="shield_wall") == "requirements_not_met"
    field.do("improve_building", building=library.id)
    field.do("research_skill", skill="shield_wall")

    warrior = field.adventurer("warrior", hp=150, max_hp=150, weapon=1, armour=1)
    wolf = field.enemy("wolf", 96, 80)
    field.run(1)
    wound_adventurer(field.hold, warrior, 100)
    assert (wolf.max_hp - wolf.hp, warrior.hp) == (14, 80)
