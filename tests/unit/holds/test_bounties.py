"""A bounty's pull, its work, and where its reward goes."""

import pytest

from midgard_services.holds import game
from midgard_services.holds.game.fighting import damage_building, wound_adventurer
from tests.support.hold_kit import Field

TRAITS = {"greed": 50, "glory": 70, "safety": 40, "curiosity": 90}


def post(field, kind, **fields):
    """At (90, 100)."""
    if kind == "explore":
        return field.post(kind, x=90, y=100, **fields)
    target = field.enemy("wolf", 90, 100, hp=20) if kind == "kill" else field.build("inn", 90, 100)
    return field.post(kind, target=target.id, **fields)


@pytest.mark.parametrize(
    ("kind", "danger", "fame"), [("explore", 0.2, 0.3), ("kill", 0.8, 0.9), ("defend", 0.5, 0.6)]
)
@pytest.mark.parametrize(
    ("who", "level", "hp"), [("warrior", 1, 40), ("ranger", 5, 39), ("guard", 2, 39)]
)
def test_the_pull_term_by_term(kind, danger, fame, who, level, hp):
    field = Field()
    field.adventurer(who, 78, 95, level=level, hp=hp, max_hp=100, **TRAITS)
    post(field, kind)
    s, danger = max(1, 0.6 * level), 0 if (who, kind) == ("guard", "defend") else danger

    (pull,) = game.explain_choices(field.hold)[0].pulls
    terms = [pull.reward, pull.fame, pull.danger, pull.curiosity, pull.distance, pull.hurt]
    expected = [
        200 / (100 * s) * 0.5,
        fame * 0.7,
        -danger * 0.4,
        0.3 * 0.9 * (kind == "explore"),
        -0.02 * 13 / s,
        -2 * danger * (hp < 40),
    ]
    assert [term / 10_000 for term in terms] == pytest.approx(expected, abs=1e-4)
    assert pull.total == sum(terms)


def test_the_strongest_pull_above_a_tenth_is_taken():
    field = Field(adventurers={"think_ticks": 1})
    ranger = field.adventurer("ranger", 80, 100, greed=50, glory=0, safety=0, curiosity=0)
    bounty = post(field, "explore", reward=60)
    (choice,) = game.explain_choices(field.hold)
    assert (choice.pulls[0].total, choice.prefers) == (1_000, None)

    field.do("raise_bounty", bounty=bounty.id, gold=1)
    field.run(1)
    assert (ranger.bounty, field.hold.gold) == (bounty.id, 10_000 - 61)
    richer = post(field, "explore")
    field.run(2)
    assert ranger.bounty == richer.id


@pytest.mark.parametrize(("kind", "xp"), [("explore", 15), ("kill", 30), ("defend", 25)])
def test_a_taker_earns_the_reward_and_the_xp(kind, xp):
    field = Field(enemies={"wolf": {"xp": 0, "gold": 0}})
    warrior = field.adventurer("warrior", 80, 100, **TRAITS)
    post(field, kind)
    field.until(lambda: not field.hold.bounties)

    assert (warrior.gold, warrior.xp) == (200, xp)


def test_a_spot_under_fog_is_explored_even_if_it_is_water():
    field = Field()
    field.paint("~", [(120, 80)])
    field.adventurer("ranger", **TRAITS)
    field.post("explore", x=120, y=80)
    field.until(lambda: field.all("bounty_closed"))

    assert field.all("bounty_closed")[0].outcome == "earned"
    assert game.picture(field.hold).land[80][111:122] == ".........~."
    assert field.refused("post_bounty", kind="explore", x=120, y=80) == "on_water"


def test_a_patrol_lasts_30_ticks_and_turns_about_every_6():
    field = Field()
    guard = field.adventurer("guard", 90, 100, **TRAITS)
    post(field, "defend")
    sides = []

    field.until(lambda: sides.append(guard.spot % 160 - 90) or not field.hold.bounties)
    assert sides == ([-4] * 6 + [4] * 6) * 2 + [-4] * 6


def test_living_takers_who_struck_share_equally_and_head_past_other_enemies():
    field = Field()
    first, second, doomed = (field.adventurer("warrior", 80, 100, **TRAITS) for _ in range(3))
    late = field.adventurer("warrior", 20, 100, **TRAITS)
    bystander, wolf = field.enemy("wolf", 82, 101), field.enemy("wolf", 90, 100, hp=70)
    field.post("kill", target=wolf.id, reward=1_001)
    field.until(lambda: wolf.hp < 70)
    wound_adventurer(field.hold, doomed, 999)
    assert late.bounty
    field.until(lambda: not field.hold.bounties)

    paid = {move.sink: move.amount for move in field.all("bounty_closed")[0].gold}
    assert paid == {f"adventurer:{first.id}": 500, f"adventurer:{second.id}": 500, "treasury": 1}
    assert bystander.hp == bystander.max_hp


def test_the_reward_returns_if_withdrawn_unearned_or_its_building_falls():
    field = Field()
    field.build("arrow_tower", 95, 95)
    gold = field.hold.gold - 120
    explore, _, defend = (post(field, kind) for kind in ("explore", "kill", "defend"))
    assert field.hold.gold == gold - 600

    field.do("withdraw_bounty", bounty=explore.id)
    damage_building(field.hold, field.hold.buildings[defend.target], 600)
    field.run(15)
    outcomes = [event.outcome for event in field.all("bounty_closed")]
    assert (outcomes, field.hold.gold) == (["withdrawn", "building_fell", "unearned"], gold)


def test_refusals_cost_nothing():
    field = Field()
    field.adventurer("ranger", 80, 100, **TRAITS)
    bounty, hidden = post(field, "explore"), field.enemy("wolf", 130, 80)
    field.run(1)

    assert field.refused("withdraw_bounty", bounty=bounty.id) == "bounty_taken"
    assert field.refused("withdraw_bounty", bounty=999) == "invalid_target"
    assert field.refused("raise_bounty", bounty=bounty.id, gold=9_801) == "not_enough_gold"
    for target in (hidden.id, 1, 999):
        assert field.refused("post_bounty", kind="kill", target=target) == "under_fog"
    assert field.refused("post_bounty", kind="kill", x=1, y=1) == "invalid_target"
    assert field.refused("post_bounty", kind="defend", target=hidden.id) == "invalid_target"
    assert field.refused("post_bounty", kind="explore", x=200, y=1) == "off_the_land"
    for _ in range(19):
        post(field, "explore")
    assert field.refused("post_bounty", kind="explore", x=1, y=1) == "too_many_bounties"


def test_a_bounty_does_not_follow_its_target_under_fog():
    field = Field()
    bounty = post(field, "kill")
    field.hold.enemies[bounty.target].x = 130
    field.run(1)

    seen = game.picture(field.hold)
    assert (seen.enemies, seen.bounties[0].x) == ((), 90)
