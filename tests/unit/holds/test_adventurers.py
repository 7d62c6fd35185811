"""The five classes: what they are born with, how they fight and grow, and what they lean to."""

import math
from fractions import Fraction

import pytest

from midgard_services.holds import game
from midgard_services.holds.game.entities import Chest
from midgard_services.holds.game.growth import gain_xp
from tests.support.hold_kit import Field

ANY = (20, 80)
BOUNTIES = ("explore", "kill", "defend")
FIGHTERS = ("warrior", "mage", "ranger", "guard")


@pytest.mark.parametrize(
    ("kind", "spans"),
    [
        ("warrior", [(70, 150), ANY, (50, 100), (0, 50), (0, 20)]),
        ("mage", [(25, 65), ANY, ANY, (30, 90), (10, 30)]),
        ("ranger", [(45, 100), ANY, (0, 50), (0, 40), (70, 100)]),
        ("guard", [(50, 120), ANY, (50, 80), (50, 100), (0, 0)]),
        ("builder", [(30, 70), ANY, (0, 0), (80, 100), (0, 0)]),
    ],
)
def test_recruits_span_the_hp_and_traits_of_their_class(kind, spans):
    field = Field()
    recruits = [field.adventurer(kind) for _ in range(800)]

    for name, span in zip(("hp", "greed", "glory", "safety", "curiosity"), spans, strict=True):
        values = [getattr(one, name) for one in recruits]
        assert (min(values), max(values)) == span


@pytest.mark.parametrize(("kind", "reach"), list(zip(FIGHTERS, (3, 12, 11, 3), strict=True)))
def test_a_fighter_strikes_from_its_range(kind, reach):
    field = Field()
    fighter, wolf = field.adventurer(kind, 70, 100), field.enemy("wolf", 90, 100)
    field.post("kill", target=wolf.id, reward=2_000)
    field.until(lambda: wolf.hp < wolf.max_hp)

    assert (fighter.x, fighter.y) == (90 - reach, 100)


def test_a_builder_never_fights_or_takes_a_bounty():
    field = Field()
    builder, wolf = field.adventurer("builder"), field.enemy("wolf", 96, 80)
    field.post("kill", target=wolf.id, reward=5_000)
    field.run(60)

    assert (wolf.hp, builder.bounty) == (wolf.max_hp, 0)
    assert game.explain_choices(field.hold)[0].unable == "takes_no_bounties"


def test_leaving_a_level_takes_40_xp_times_1_6_for_each_before_it_up_to_20():
    field = Field()
    warrior = field.adventurer("warrior")
    for level in range(1, 20):
        gain_xp(field.hold, warrior, math.ceil(40 * Fraction(8, 5) ** (level - 1)) - 1)
        assert warrior.level == level
        gain_xp(field.hold, warrior, 1)
        assert (warrior.level, warrior.xp) == (level + 1, 0)
    gain_xp(field.hold, warrior, 10**9)
    assert warrior.level == 20


def test_a_ranger_opens_a_chest_and_explores_unasked():
    field = Field()
    ranger, seen = field.adventurer("ranger"), game.summary(field.hold).hold.tiles_seen
    field.hold.chests[99] = Chest(99, 100, 80, 50)
    field.run(300)

    assert (ranger.gold, field.hold.chests) == (50, {})
    assert game.summary(field.hold).hold.tiles_seen > seen + 1_000


def test_a_guard_comes_from_afar_to_protect_a_building():
    field = Field()
    field.build("inn", 105, 80)
    guard = field.adventurer("guard", 60, 80)
    field.enemy("raider", 107, 80, hp=20, still=False)

    assert field.until(lambda: guard.kills) < 120


def uptake(bounty, reward):
    """The percentage of 200 recruits of each class who take a bounty 20 tiles away."""
    field = Field()
    crowd = [field.adventurer(kind, 70, 100) for kind in FIGHTERS for _ in range(200)]
    if bounty == "explore":
        aim = {"x": 90, "y": 100}
    else:
        aim = {
            "target": (
                field.enemy("wolf", 90, 100) if bounty == "kill" else field.build("inn", 90, 100)
            ).id
        }
    field.post(bounty, reward=reward, **aim)
    field.run(1)
    return {kind: sum(one.kind == kind for one in crowd if one.bounty) / 2 for kind in FIGHTERS}


def test_each_class_leans_to_its_bounty():
    taken = {bounty: uptake(bounty, 50) for bounty in BOUNTIES}

    for kind, favourite in (("ranger", "explore"), ("warrior", "kill"), ("guard", "defend")):
        assert max(BOUNTIES, key=lambda bounty: taken[bounty][kind]) == favourite
        assert max(FIGHTERS, key=taken[favourite].get) == kind


@pytest.mark.parametrize("bounty", BOUNTIES)
def test_a_higher_reward_wins_over_the_reluctant(bounty):
    low, usual, high = (sum(uptake(bounty, reward).values()) for reward in (50, 200, 600))

    assert low < usual < high
