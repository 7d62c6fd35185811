"""The published figures of the two built-in rulesets."""

import pytest
from msgspec.structs import astuple

from midgard_contracts.ruleset.files import load_ruleset

RULES = {name: load_ruleset(name) for name in ("midgard", "classic")}

# Price; class; attack and the two defences; speed, carry and upkeep; minutes; where it is trained.
UNITS = {
    "bondi": (95, 75, 40, 30, "infantry", 40, 20, 25, 6, 50, 1, 18, "barracks", 1),
    "berserker": (150, 100, 200, 50, "infantry", 80, 40, 20, 5, 30, 2, 28, "barracks", 3),
    "skjaldmaer": (120, 160, 100, 40, "infantry", 30, 65, 50, 5, 35, 1, 24, "barracks", 5),
    "huskarl": (200, 180, 220, 80, "infantry", 60, 80, 40, 5, 40, 2, 35, "barracks", 7),
    "ulfhednar": (280, 180, 340, 100, "cavalry", 100, 25, 30, 14, 80, 3, 40, "stable", 1),
    "valkyria": (230, 200, 260, 110, "cavalry", 70, 40, 95, 12, 60, 2, 38, "stable", 5),
    "ram": (500, 400, 300, 100, "siege", 60, 10, 10, 3, 0, 4, 50, "workshop", 1),
    "catapult": (600, 500, 450, 150, "siege", 40, 10, 10, 2, 0, 4, 60, "workshop", 5),
    "settler": (5_800, 4_600, 3_500, 2_100, "civil", 0, 0, 0, 4, 0, 1, 200, "residence", 1),
    "raven": (140, 160, 20, 40, "scout", 0, 0, 0, 16, 0, 1, 20, "stable", 1),
}
HERO = (900, 900, 900, 600, "infantry", 400, 300, 300, 7, 0, 6, 120, "hero_mansion", 1)

ANIMALS = {
    "midgard": {
        "wolf": (20, 15, 10),
        "boar": (15, 30, 15),
        "bear": (40, 20, 25),
        "troll": (60, 40, 30),
        "dragon": (100, 60, 50),
    },
    "classic": {
        "rat": (10, 25, 10),
        "spider": (20, 35, 40),
        "snake": (60, 40, 60),
        "bat": (80, 66, 50),
        "boar": (50, 70, 33),
        "wolf": (100, 80, 70),
        "bear": (250, 140, 200),
        "crocodile": (450, 380, 240),
        "tiger": (200, 170, 250),
        "elephant": (600, 440, 520),
    },
}


@pytest.mark.parametrize(("name", "more"), [("midgard", {}), ("classic", {"hero": HERO})])
def test_the_units(name, more):
    units = {kind: astuple(unit)[: len(HERO)] for kind, unit in RULES[name].units.items()}
    assert units == UNITS | more


@pytest.mark.parametrize("name", RULES)
def test_the_animals(name):
    assert {kind: astuple(each) for kind, each in RULES[name].animals.items()} == ANIMALS[name]


def test_the_residences_top_level_needs_a_second_warehouse():
    buildings = RULES["midgard"].buildings
    price = buildings["residence"].levels[10]
    holds = buildings["warehouse"].effect_at(10)
    assert holds < max(price.wood, price.clay, price.iron) <= 2 * holds
