"""Picking out of a stack the units that play a special part. Animals play none."""

from typing import Literal

from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import Units

Role = Literal["ram", "catapult", "settler", "hero", "chieftain"]


def of_role(rules: Ruleset, units: Units, role: Role) -> Units:
    kinds = rules.units
    return {kind: n for kind, n in units.items() if kind in kinds and kinds[kind].role == role}


def count_role(rules: Ruleset, units: Units, role: Role) -> int:
    return sum(of_role(rules, units, role).values())


def scouts_of(rules: Ruleset, units: Units) -> Units:
    kinds = rules.units
    return {k: n for k, n in units.items() if k in kinds and kinds[k].unit_class == "scout"}
