"""Picking units for a task, by their figures and not by their names."""

from midgard_contracts.ruleset.schema import Ruleset, Unit
from midgard_contracts.values import Units


def fighters(rules: Ruleset, units: Units) -> Units:
    """Those with no special role that can fight."""
    return {kind: n for kind, n in units.items() if _fights(rules.units[kind])}


def strikers(rules: Ruleset, units: Units) -> Units:
    """The fighters that are better at attack than at defence."""
    return {kind: n for kind, n in units.items() if _strikes(rules.units[kind])}


def guards(rules: Ruleset, units: Units) -> Units:
    return {k: n for k, n in fighters(rules, units).items() if not _strikes(rules.units[k])}


def in_role(rules: Ruleset, units: Units, role: str) -> Units:
    return {kind: n for kind, n in units.items() if rules.units[kind].role == role}


def in_class(rules: Ruleset, units: Units, unit_class: str) -> Units:
    return {kind: n for kind, n in units.items() if rules.units[kind].unit_class == unit_class}


def share_of(units: Units, percent: int) -> Units:
    """Rounded up, and at most all."""
    return {kind: min(n, -(-n * percent // 100)) for kind, n in units.items() if percent > 0}


def heads(units: Units) -> int:
    return sum(units.values())


def _fights(unit: Unit) -> bool:
    return unit.role is None and unit.attack > 0


def _strikes(unit: Unit) -> bool:
    return unit.role is None and unit.attack > unit.v_infantry
