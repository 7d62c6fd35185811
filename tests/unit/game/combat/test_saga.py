"""The mechanics of `saga`: proportional losses, lasting sieges, conquest and the cellar."""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS, HOUR_MS, Resources
from midgard_contracts.visibility import reports_of
from midgard_services.game.combat import proportions
from tests.support.game_kit import FED, GROWN, Game, bare_game

SAGA = load_ruleset("saga")


@pytest.fixture
def game():
    return bare_game("saga")


@pytest.mark.parametrize(
    ("attack", "defence", "is_raid", "lost", "slain"),
    [
        (7_000, 4_010, False, 434, 1_000),
        (7_000, 4_010, True, 302, 698),
        (7_000, 5_210, True, 391, 609),
        (1, 0, True, 0, 1_000),
    ],
)
def test_losses_of_a_thousand(attack, defence, is_raid, lost, slain):
    def losses(own, other):
        kept = proportions.survivors(SAGA.losses, {"bondi": 1_000}, own, other, is_raid)
        return 1_000 - kept.get("bondi", 0)

    assert (losses(attack, defence), losses(defence, attack)) == (lost, slain)


@given(st.integers(1, 10**8), st.integers(1, 400), st.integers(1, 400), st.booleans())
def test_survivors_are_rounded_half_up_exactly(count, own, other, is_raid):
    with localcontext(prec=80):
        x = (Decimal(own**3) / other**3).sqrt()
        share = x / (1 + x) if is_raid else max(0, 1 - 1 / x)
        exact = int(round(Decimal(count * share), 50).to_integral_value(ROUND_HALF_UP))
    assert (
        proportions.survivors(SAGA.losses, {"a": count}, own, other, is_raid).get("a", 0) == exact
    )


def test_a_beaten_raid_loses_more_than_it_kills_and_still_loots(game):
    victim = game.village(0, 10, units={"huskarl": 1_000}, **GROWN)
    game.strike(game.village(0, 11, **GROWN), "raid", victim, berserker=900)
    battle = game.last("battle_fought")
    assert (battle.winner, battle.attacker.dead) == ("defender", {"berserker": 485})
    assert battle.defenders[0].dead == {"huskarl": 461}
    assert battle.loot.total() > 0


@pytest.mark.parametrize(("catapults", "left"), [(56, 0), (55, 1), (50, 3), (10, 10), (11, 9)])
def test_catapults_with_no_defender(game, catapults, left):
    victim = game.village(0, 10, market=10, **GROWN)
    game.strike(game.village(0, 11, **GROWN), "siege", victim, "market", catapult=catapults)
    assert victim.level("market") == left


def test_a_losing_army_does_harm_and_does_not_learn_of_it(game):
    victim = game.village(0, 10, market=3, units={"huskarl": 100}, **GROWN)
    attacker = game.village(0, 11, **GROWN)
    game.strike(attacker, "siege", victim, "market", catapult=100)
    battle = game.last("battle_fought")
    assert (battle.winner, victim.level("market")) == ("defender", 0)
    assert reports_of(battle)[attacker.player].damage == ()


@pytest.mark.parametrize(("mission", "left"), [("attack", 0), ("raid", 4)])
def test_rams_do_lasting_damage_in_an_attack_but_not_in_a_raid(game, mission, left):
    victim = game.village(0, 10, wall=4, **GROWN)
    game.strike(game.village(0, 11, **GROWN), mission, victim, ram=11)
    assert victim.level("wall") == left


def test_waves_are_possible_but_only_three_raids_a_day(game):
    victim, attacker = (
        game.village(0, 10, **GROWN),
        game.village(0, 11, units={"bondi": 9}, **GROWN),
    )
    for mission in ("attack", "attack", "raid", "raid", "raid"):
        game.march(attacker, mission, victim, bondi=1)
    assert game.refusal(attacker, "raid", x=0, y=10, units={"bondi": 1}) == "raid_limit"


def test_a_chieftain_costs_its_full_price(game):
    village = game.village(0, 10, residence=10, warehouse=10, granary=10, resources=20_000)
    game.send(village, "train_units", unit="chieftain", count=1)
    queued = game.last("training_queued")
    assert (queued.each_cost, queued.each_ms) == (Resources.each(15_000), 8 * HOUR_MS)


def test_a_village_changes_hands_with_its_buildings_and_stock(game):
    victim = game.village(
        0, 10, wall=1, market=3, barracks=1, warehouse=10, granary=10, resources=3_000, **GROWN
    )
    attacker, loser = game.village(0, 11, **GROWN), victim.player
    game.send(victim, "make_offer", gives={"wood": 100}, wants={"iron": 100})
    game.send(victim, "train_units", unit="bondi", count=20)
    game.send(
        victim, "save_farm_list", name="Near", targets=[{"x": 0, "y": 11, "units": {"bondi": 1}}]
    )
    game.send(victim, "rename_village", name="Astrid's farm")
    game.strike(attacker, "conquer", victim, chieftain=5, berserker=500)
    taken, swayed = game.world.site_at(0, 10), game.last("loyalty_swayed")
    assert all(20 <= roll <= 30 for roll in swayed.rolls)
    assert (taken.id, taken.player, swayed.taken) == (victim.id, attacker.player, True)
    assert taken.name == "Outpost 2"
    view = game.view(taken)
    assert (view.loyalty, view.buildings["wall"], view.buildings["market"]) == (25, [0], [3])
    assert (view.units["chieftain"], view.training_queue, view.offers) == (4, [], [])
    assert view.stock.iron >= 2_200
    players = game.world.players
    assert players[attacker.player].population == sum(
        game.world.villages[each].population for each in players[attacker.player].villages
    )
    assert (len(players[loser].villages), game.world.farm_lists) == (1, {})
    assert "village_lost" in game.reports(loser)
    assert "village_conquered" in game.reports(attacker.player)


def test_loyalty_grows_back_by_the_residence_which_bars_chieftains(game):
    victim, attacker = game.village(0, 10, **GROWN), game.village(0, 11, **GROWN)
    game.strike(attacker, "conquer", victim, chieftain=2, berserker=50)
    lowered = game.view(victim).loyalty
    assert 40 <= lowered <= 60
    game.advance(2 * HOUR_MS)
    game.give(victim, residence=5)
    game.advance(3 * HOUR_MS)
    assert game.view(victim).loyalty == lowered + 2 + 15
    game.strike(attacker, "conquer", victim, chieftain=9, berserker=50)
    assert (game.last("loyalty_swayed").barred_by, game.last("loyalty_swayed").rolls) == (
        "residence",
        (),
    )


def test_what_cannot_be_conquered(game):
    capital, attacker = (
        game.give(game.join(), **GROWN),
        game.village(0, 11, units={"chieftain": 1, "bondi": 1}),
    )
    outpost = game.village(0, 10, capital.player)
    game.advance(3 * DAY_MS)
    assert (
        game.refusal(attacker, "conquer", x=capital.x, y=capital.y, units={"chieftain": 1})
        == "invalid_target"
    )
    assert (
        game.refusal(attacker, "conquer", x=outpost.x, y=outpost.y, units={"bondi": 1})
        == "requirements_not_met"
    )
    plain = bare_game()
    ours = plain.village(0, 10, units={"bondi": 1})
    assert plain.refusal(ours, "conquer", x=0, y=11, units={"bondi": 1}) == "requirements_not_met"


def test_marches_on_their_way_to_a_conquered_village_are_checked_on_arrival(game):
    victim, attacker = game.village(0, 10, **GROWN), game.village(0, 11, units={"ram": 1}, **GROWN)
    third = game.village(0, 19, units={"bondi": 1}, **GROWN)
    own, other = (
        game.march(attacker, "attack", victim, ram=1),
        game.march(third, "raid", victim, bondi=1),
    )
    game.strike(attacker, "conquer", victim, chieftain=5, berserker=50)
    game.advance_to(other.arrives_ms)
    assert game.last("march_thwarted").march == own.id
    assert game.last("battle_fought").defender == attacker.player


def test_the_cellar_hides_goods_before_what_is_exposed_is_worked_out():
    game = bare_game("saga", villages={"bare_field_output": 0})
    victim = game.village(
        0,
        10,
        cellar=1,
        great_hall=10,
        barracks=10,
        stable=10,
        wall=0,
        workshop=10,
        residence=10,
        market=10,
        warehouse=10,
        granary=10,
        mill=5,
        sawmill=5,
        foundry=5,
    )
    game.strike(game.village(0, 11, **FED), "attack", victim, ulfhednar=100)
    assert game.last("battle_fought").exposed == Resources.each(200)
    assert [SAGA.buildings["cellar"].effect_at(level) // 3 for level in range(1, 11)] == [
        100,
        130,
        170,
        220,
        280,
        360,
        460,
        600,
        770,
        1_000,
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_forty_newcomers_start_near_each_other(seed):
    game = Game("saga", seed)
    cells = [(village.x, village.y) for village in (game.join() for _ in range(40))]
    nearest = [
        min((x - a) ** 2 + (y - b) ** 2 for a, b in cells if (a, b) != (x, y)) for x, y in cells
    ]
    assert 5**2 < min(nearest) <= median(nearest) <= 8**2
