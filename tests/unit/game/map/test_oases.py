"""Oases: claiming, bonuses, animals, loot, loyalty and release."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, NOTHING, Resources
from midgard_contracts.visibility import Viewer
from midgard_projections.views.villages import village_view
from tests.support.game_kit import FED, wild_game

ANIMALS = {"wolf": 10, "boar": 5}
SLOTS = {"midgard": ("great_hall", (5, 8, 10)), "classic": ("hero_mansion", (10, 15, 20))}


@pytest.fixture(params=["midgard", "classic"])
def game(request):
    return wild_game(request.param)


@pytest.fixture
def oasis(game):
    return game.world.site_at(1, 0)


def claimant(game, x, y, player=None, slots=1, **given):
    building, levels = SLOTS[game.world.rules.name.removesuffix("_changed")]
    return game.village(x, y, player, **FED | {building: (1, *levels)[slots]} | given)


def army(game):
    return {"berserker": 200} | ({"hero": 1} if game.world.rules.oases.needs_hero else {})


def claim(game, village, oasis):
    return game.strike(village, "claim_oasis", oasis, **army(game))


def refusal(game, village, x, y):
    game.give(village, units=army(game))
    return game.needs(village, "claim_oasis", x=x, y=y, units=army(game))


def view(game, village):
    return village_view(game.world, Viewer(village.player), village.id, game.world.now_ms)


@pytest.fixture
def holder(game, oasis):
    village = claimant(game, 3, 0)
    claim(game, village, oasis)
    game.land()
    return village


def test_a_won_claim_loots_links_and_goes_home(game, oasis):
    ours = claimant(game, 3, 0, woodcutter=[10] * 4, sawmill=5)
    base = ours.production.wood * 100 // 125
    march = claim(game, ours, oasis)
    assert (oasis.village, oasis.units, game.stock(oasis)) == (ours.id, {}, NOTHING)
    assert (march.returning, game.stock(march)) == (True, Resources.each(400))
    assert ours.production.wood == base * 150 // 100
    game.advance(7 * DAY_MS)
    assert (oasis.units, oasis.stock) == ({}, NOTHING)
    assert [(o.x, o.y, o.loyalty) for o in view(game, ours).oases] == [(1, 0, 100)]


@pytest.mark.parametrize("slots", range(4))
def test_a_village_holds_as_many_oases_as_it_has_slots(game, slots):
    ours = claimant(game, 2, 1, slots=slots)
    cells = [(1, 0), (0, 1), (0, -1), (-1, 0)]
    for cell in cells[:slots]:
        claim(game, ours, game.world.site_at(*cell))
    assert len(ours.oases) == view(game, ours).oasis_slots == slots
    assert refusal(game, ours, *cells[slots]).startswith("no_oasis_slot: Needs a free oasis slot")


@pytest.mark.parametrize(
    ("ruleset", "near", "far", "needed"),
    [("midgard", (8, 0), (8, 1), "7 fields"), ("classic", (4, 3), (5, 0), "3 cells, on both axes")],
)
def test_reach(ruleset, near, far, needed):
    game = wild_game(ruleset)
    said = refusal(game, claimant(game, *far), 1, 0)
    assert said.startswith(f"out_of_reach: The oasis must lie within {needed}")
    ours = claimant(game, *near)
    claim(game, ours, game.world.site_at(1, 0))
    assert len(ours.oases) == 1


def test_midgard_links_the_nearest_village_with_a_slot_and_of_two_the_older():
    game = wild_game()
    sender = claimant(game, 20, 0)
    claimant(game, 3, 0, sender.player, slots=0)
    claimant(game, 7, 0, sender.player)
    older = claimant(game, 4, 1, sender.player)
    claimant(game, 4, -1, sender.player)
    claim(game, sender, oasis := game.world.site_at(1, 0))
    assert oasis.village == older.id


def test_classic_links_the_sending_village_and_lets_it_pass_nearer_oases():
    game = wild_game("classic")
    sender = claimant(game, 3, 0)
    claimant(game, 0, 3, sender.player)
    claim(game, sender, oasis := game.world.site_at(0, 1))
    assert oasis.village == sender.id


def test_midgard_wants_the_nearest_wild_oasis_of_a_type_first():
    game = wild_game()
    ours = claimant(game, 3, 0, slots=2)
    assert refusal(game, ours, 0, 1).startswith("nearer_oasis: The wild wood oasis at 1,0")
    claim(game, claimant(game, 4, 0), game.world.site_at(1, 0))
    claim(game, ours, game.world.site_at(0, -1))  # as near as 0,1, and 1,0 is no longer wild
    assert len(ours.oases) == 1


def test_classic_needs_a_hero_who_survives():
    game = wild_game("classic")
    ours, oasis = claimant(game, 3, 0, units={"berserker": 200}), game.world.site_at(1, 0)
    assert game.refusal(ours, "claim_oasis", x=1, y=0, units={"berserker": 200}) == "hero_required"
    game.strike(ours, "claim_oasis", oasis, hero=1, berserker=20)  # 2,000 to 1,150 keeps 28%
    assert game.last("battle_fought").attacker.survivors == {"berserker": 6}
    assert (oasis.player, game.last("claim_failed").code) == (0, "hero_required")


def test_with_no_slot_left_on_arrival_the_battle_is_fought_and_nothing_is_linked(game, oasis):
    ours = claimant(game, 3, 0, units=army(game))
    game.march(ours, "claim_oasis", oasis, **army(game))
    game.give(ours, **{game.world.rules.oases.slot_building: 1})
    game.land()
    assert (oasis.player, oasis.units) == (0, {})
    assert game.reports(ours.player) == ["battle_fought", "claim_failed"]


def test_only_an_oasis_of_nobodys_or_anothers_is_claimed(game, holder):
    for cell in ((1, 0), (1, 1), (3, 3), (0, 0)):
        assert refusal(game, holder, *cell).startswith("invalid_target")


def test_the_animals_are_back_seven_days_after_their_first_loss(game, oasis):
    ours = game.village(3, 0, **FED)
    game.strike(ours, "attack", oasis, bondi=5)
    first_loss_ms = game.world.now_ms
    assert 0 < oasis.units["wolf"] < 10
    game.advance(DAY_MS)
    game.strike(ours, "attack", oasis, berserker=200)
    game.advance_to(first_loss_ms + 7 * DAY_MS - 1)
    assert oasis.units == {}
    game.advance(1)
    assert oasis.units == ANIMALS
    assert game.world.players[ours.player].attack_points == 0


def test_a_wild_oasis_makes_800_a_day_and_stores_400(game, oasis):
    game.strike(game.village(3, 0, **FED), "raid", oasis, berserker=200)
    assert game.last("battle_fought").loot == Resources.each(400)
    game.advance(6 * HOUR_MS)
    assert game.stock(oasis) == Resources.each(200)
    game.advance(DAY_MS)
    assert game.stock(oasis) == Resources.each(400)


def test_a_held_oasis_exposes_a_tenth_of_its_village_once_in_ten_minutes(game, oasis, holder):
    raiders = [game.village(x, y) for x, y in ((5, 0), (-3, 0), (1, 4))]
    for raider, wait_ms in zip(raiders, (10 * MINUTE_MS - 1, 1, 1), strict=True):
        game.march(game.give(raider, units={"bondi": 50}), "attack", oasis, bondi=50)
        game.advance(wait_ms)
    assert [march.at_oasis for march in view(game, holder).incoming] == [True] * 3
    game.give(holder, resources=2_000)
    game.land()
    assert game.last("battle_fought").defenders == ()
    assert game.last("battle_fought").loot == Resources.each(120)
    assert game.stock(holder) == Resources.each(1_080)
    game.advance(10 * MINUTE_MS)
    assert [bool(battle.loot) for battle in game.events("battle_fought")[-3:]] == [
        True,
        False,
        True,
    ]


def test_a_garrison_defends_its_oasis_alone_and_is_fed_by_the_village(game, oasis, holder):
    upkeep = holder.upkeep
    game.strike(holder, "reinforce", oasis, skjaldmaer=50)
    assert holder.upkeep == upkeep + 50
    enemy = game.village(5, 0)
    game.strike(enemy, "attack", oasis, bondi=1)
    assert [force.units for force in game.last("battle_fought").defenders] == [{"skjaldmaer": 50}]
    game.strike(enemy, "attack", holder, bondi=1)
    assert all("skjaldmaer" not in force.units for force in game.last("battle_fought").defenders)


def test_three_claims_by_anyone_take_a_held_oasis(game, oasis, holder):
    production = holder.production.wood
    thieves = [claimant(game, x, y, units=army(game)) for x, y in ((4, 0), (1, 3), (1, -3))]
    for thief in thieves[:2]:
        game.march(thief, "claim_oasis", oasis, **army(game))
    game.land()
    assert view(game, holder).oases[0].loyalty == 20
    game.advance(5 * HOUR_MS)
    assert view(game, holder).oases[0].loyalty == 30
    claim(game, thieves[2], oasis)
    assert (oasis.village, view(game, thieves[2]).oases[0].loyalty) == (thieves[2].id, 100)
    assert (holder.oases, production, holder.production.wood) == ([], 10, 8)
    assert game.reports(holder.player)[-1] == "oasis_lost"


def test_loyalty_comes_back_to_100_and_no_further(game, oasis, holder):
    claim(game, claimant(game, 4, 0), oasis)
    game.advance(20 * HOUR_MS - 1)
    assert view(game, holder).oases[0].loyalty == 99
    game.advance(DAY_MS)
    assert view(game, holder).oases[0].loyalty == 100


def test_losing_levels_releases_nothing(game, oasis, holder):
    game.give(holder, **{game.world.rules.oases.slot_building: 0})
    assert holder.oases == [oasis.id]


def test_a_released_oasis_sends_its_garrison_home_and_grows_wild(game, oasis, holder):
    game.strike(holder, "reinforce", oasis, huskarl=7)
    assert game.refusal(holder, "release_oasis", x=0, y=1) == "invalid_target"
    assert game.refusal(game.village(5, 5), "release_oasis", x=1, y=0) == "invalid_target"
    game.send(holder, "release_oasis", x=1, y=0)
    assert (oasis.player, holder.production.wood, game.stock(oasis)) == (0, 8, NOTHING)
    game.advance(7 * DAY_MS - 1)
    assert (holder.units["huskarl"], oasis.units) == (7, {})
    game.advance(1)
    assert (oasis.units, game.stock(oasis)) == (ANIMALS, Resources.each(400))


def test_a_beginners_shield_covers_the_first_villages_oases():
    game = wild_game(oases={"reach": 50})
    beginner = game.give(game.join(), great_hall=5, **FED)
    wild = game.world.oases.values()
    oasis = min(wild, key=lambda o: (o.x - beginner.x) ** 2 + (o.y - beginner.y) ** 2)
    claim(game, beginner, oasis)
    enemy = game.village(5, 0, units={"bondi": 1})
    fields = {"x": oasis.x, "y": oasis.y, "units": {"bondi": 1}}
    assert game.refusal(enemy, "raid", **fields) == "target_protected"
    game.advance_to(72 * HOUR_MS)
    game.send(game.give(enemy, units={"bondi": 1}), "raid", **fields)
