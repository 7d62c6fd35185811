"""A command's fields are normalised and checked by their types, whatever they are called."""

import json

import pytest

from midgard_contracts.commands.alliances import Contingent, FoundAlliance, PlanAttack
from midgard_contracts.commands.base import BuildingIndex, Command
from midgard_contracts.commands.combat import Siege
from midgard_contracts.commands.villages import RenameVillage
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import Army, BuildingKind, Coordinate, Text
from midgard_services.commands import admission
from midgard_services.commands.alliance_names import with_name_keys
from midgard_services.commands.service import CommandService
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.game.kernel.vocabulary import require_vocabulary
from midgard_services.infra.accounts import Identity

RULES = load_ruleset("midgard")


class Parade(Command, frozen=True, tag="parade"):
    motto: Text = ""
    escort: Army | None = None
    past: BuildingKind = "farm"
    copy: BuildingIndex = 0
    east: Coordinate = 0


@pytest.fixture
def admit(monkeypatch):
    monkeypatch.setattr(admission, "_COMMAND", Strict(Parade))
    service = admission.Admission(CommandService("parades", (Parade,)))

    def admit(fields):
        body = f'{{"type": "parade", {fields}}}'.encode()
        [order] = service.orders(RULES, Identity("player", 1, "Astrid", None, ""), "key", body)
        return order.command

    return admit


@pytest.mark.parametrize("name", ["Birka\u3164", "Birka\ufe0f", "\u3164"])
def test_no_village_alliance_or_tag_has_an_invisible_character(name):
    service = admission.Admission(CommandService("villages", (RenameVillage,)))
    body = json.dumps({"type": "rename_village", "village": 1, "name": name}).encode()
    with pytest.raises(ProblemError, match="`name` holds U"):
        service.orders(RULES, Identity("player", 1, "Astrid", None, ""), "key", body)
    with pytest.raises(ProblemError, match="`name` holds U"):
        with_name_keys(FoundAlliance(name, "RAV"))
    with pytest.raises(ProblemError, match="`tag` holds U"):
        with_name_keys(FoundAlliance("Ravens", name[-3:]))


def test_a_motto_is_normalised(admit):
    assert admit(r'"motto": " A\u030asgard "').motto == "\u00c5sgard"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (r'"motto": "a\u202eb"', "`motto` holds the control character U\\+202E"),
        ('"escort": {"dragon": 1}', '`escort` names "dragon"'),
        ('"past": "tower"', '`past` names "tower"'),
        ('"past": "wall", "copy": 1', "`copy` must be from 0 to 0"),
        ('"east": 499', "`east` must be from"),
    ],
)
def test_a_fault_is_found_under_any_name(admit, fields, cause):
    with pytest.raises(ProblemError, match=cause):
        admit(fields)


@pytest.mark.parametrize(
    ("units", "building", "field"),
    [("dragon", "tower", "`units`"), ("bondi", "tower", "`building`"), ("bondi", "wall", "`x`")],
)
def test_faults_are_found_in_the_order_that_old_logs_have(units, building, field):
    with pytest.raises(RefusedError) as refused:
        require_vocabulary(RULES, Siege(1, 499, 499, {units: 1}, building))

    assert refused.value.detail.startswith(field)


def test_the_units_of_a_plan_are_left_to_its_rule_as_in_old_logs():
    plan = PlanAttack(0, 0, 1, (Contingent(1, {"dragon": 1}),))

    assert require_vocabulary(RULES, plan) is None
