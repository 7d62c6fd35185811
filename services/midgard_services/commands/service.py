"""The description of a command service: what it takes, and from whom."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from midgard_contracts.ruleset.schema import Ruleset


@dataclass(frozen=True)
class CommandService:
    """`commands` lists the types that it accepts. `quotes` maps each quote to its rule."""

    name: str
    commands: tuple[type[Any], ...]
    quotes: Mapping[type, Callable[[Ruleset, Any], object]] = field(default_factory=dict)
    for_operators: bool = False
