"""How one ruleset differs from another, for the operator who changes it and for the players."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from midgard_contracts.ruleset.schema import Ruleset


def differences(old: Ruleset, new: Ruleset) -> list[str]:
    """A line for each figure or table that differs, such as `combat.points_percent: 10 -> 20`."""
    return list(_differences("", old, new))


def _differences(path: str, old: Any, new: Any) -> Iterator[str]:
    old, new = (asdict(each) if isinstance(each, Struct) else each for each in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{path}.{key}" if path else str(key)
            yield from _differences(inner, old.get(key), new.get(key))
    elif old != new:
        yield f"{path}: {_shown(old)} -> {_shown(new)}"


def _shown(value: object) -> str:
    if value is None:
        return "none"
    return "a table" if isinstance(value, dict) else msgspec.json.encode(value).decode()
