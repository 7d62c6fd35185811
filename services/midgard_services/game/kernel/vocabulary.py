"""Whether a command or quote names only what its world's ruleset has.

The command services ask this to answer at once; the resolver asks again, as rulesets can change.
"""

from collections.abc import Iterable, Mapping

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.ruleset.schema import Ruleset
from midgard_services.game.kernel.rule import RefusedError


def require_vocabulary(rules: Ruleset, message: object) -> None:
    """A field means the same in every message, so this goes by the fields' names."""
    if (units := getattr(message, "units", None)) is not None:
        require_known("units", units, rules.units)
    if (unit := getattr(message, "unit", None)) is not None:
        require_known("unit", (unit,), rules.units)
    if (building := getattr(message, "building", None)) is not None:
        require_known("building", (building,), rules.buildings)
        require_within("index", getattr(message, "index", 0), rules.buildings[building].copies - 1)
        require_within("level", getattr(message, "level", 0), len(rules.buildings[building].levels))
    if (x := getattr(message, "x", None)) is not None:
        require_on_map(rules, x=x, y=getattr(message, "y", 0))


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
