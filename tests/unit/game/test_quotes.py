"""Quotes give the figures that the commands come to."""

import pytest
from msgspec.structs import astuple

from midgard_contracts.quotes import (
    BattleQuote,
    BuildingQuote,
    InterceptionQuote,
    TrainingQuote,
    TravelQuote,
)
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import HOUR_MS, MAX_ID, Resources
from midgard_services.game.combat.quotes import quote_battle
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.game.movements.pursuit import quote_interception
from midgard_services.game.movements.travel import quote_travel
from midgard_services.game.villages.quotes import quote_building, quote_training

RULES = load_ruleset("midgard")


def test_five_fields_at_speed_fourteen():
    quote = TravelQuote((0, 10), (3, 14), {"ulfhednar": 1})
    assert quote_travel(RULES, quote).duration_ms == 1_285_715


@pytest.mark.parametrize(
    ("populations", "kept"), [((2_000, 500), 13), ((2_000, None), 66), ((None, 500), 66)]
)
def test_morale_counts_only_if_both_populations_are_given(populations, kept):
    quote = BattleQuote("attack", {"berserker": 100}, {"skjaldmaer": 30}, 0, *populations)
    assert quote_battle(RULES, quote).attacker_survivors == {"berserker": kept}


def test_loot_is_divided_like_what_is_exposed():
    quote = BattleQuote("raid", {"bondi": 10}, {}, exposed={"wood": 400, "iron": 100})
    assert quote_battle(RULES, quote).loot == Resources(wood=200, iron=50)


@pytest.mark.parametrize(
    ("at_ms", "met"), [(0, (HOUR_MS, (4, 0))), (5 * HOUR_MS, (None, None)), (MAX_ID, (None, None))]
)
def test_bondi_meet_settlers_who_walk_towards_them_unless_it_is_too_late(at_ms, met):
    quote = InterceptionQuote((10, 0), {"bondi": 1}, at_ms, (0, 0), (20, 0), 0, 5 * HOUR_MS)
    assert astuple(quote_interception(RULES, quote)) == met


def test_a_buildings_level_under_a_great_hall():
    answer = quote_building(RULES, BuildingQuote("woodcutter", 2, great_hall=10))
    assert (answer.cost, answer.duration_ms) == (Resources(65, 160, 80, 95), 195_300)


def test_a_batch_in_a_training_building():
    answer = quote_training(RULES, TrainingQuote("bondi", 3, level=2))
    assert (answer.cost, answer.duration_ms) == (Resources(285, 225, 120, 90), 2_916_000)


@pytest.mark.parametrize(
    ("answer", "quote", "field"),
    [
        (quote_travel, TravelQuote((0, 0), (0, 201), {"bondi": 1}), "`to[1]`"),
        (quote_travel, TravelQuote((0, 0), (0, 1), {"wolf": 1}), "`units`"),
        (quote_battle, BattleQuote("attack", {"wolf": 1}, {}), "`attackers`"),
        (quote_battle, BattleQuote("attack", {"bondi": 1}, {"tiger": 1}), "`defenders`"),
        (quote_battle, BattleQuote("attack", {"bondi": 1}, {}, wall=99), "`wall`"),
        (quote_building, BuildingQuote("farm", 1, great_hall=99), "`great_hall`"),
        (quote_training, TrainingQuote("berserker", 1, level=2), "`level`"),
    ],
)
def test_a_quote_outside_the_rules_names_its_field(answer, quote, field):
    with pytest.raises(RefusedError) as refused:
        answer(RULES, quote)
    assert refused.value.code == "invalid_command"
    assert field in refused.value.detail
