"""Whether a command or quote names only what its world's ruleset has.

The command services ask this to answer at once; the resolver asks again, as rulesets can change.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.fields import Meaning, find
from midgard_contracts.ruleset.schema import Building, Ruleset
from midgard_services.game.kernel.rule import RefusedError


def require_vocabulary(rules: Ruleset, message: Struct) -> None:
    """Check each field by its declared type. The first fault is logged, so keep this order."""
    for field, unit in find(message, Meaning.UNIT_KIND):
        require_known(field, (unit,), rules.units)
    for field, kind in find(message, Meaning.BUILDING_KIND):
        require_known(field, (kind,), rules.buildings)
        _require_building_has(rules.buildings[kind], message)
    require_on_map(rules, **dict(find(message, Meaning.COORDINATE)))


def _require_building_has(building: Building, message: Struct) -> None:
    for field, index in find(message, Meaning.BUILDING_INDEX):
        require_within(field, index, building.copies - 1)
    for field, level in find(message, Meaning.BUILDING_LEVEL):
        require_within(field, level, len(building.levels))


def require_known(field: str, names: Iterable[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            detail = f"`{field}` names {quoted(name)}, unknown here. {suggest(name, known)}"
            raise RefusedError("invalid_command", detail)


def require_within(field: str, value: int, most: int, least: int = 0) -> None:
    if not least <= value <= most:
        detail = f"`{field}` must be from {least} to {most} here, not {value}."
        raise RefusedError("invalid_command", detail)


def require_on_map(rules: Ruleset, **coordinates: int) -> None:
    for field, value in coordinates.items():
        require_within(field, value, rules.map.radius, -rules.map.radius)
