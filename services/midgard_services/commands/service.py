"""What a domain tells the intake, which does the rest of a command service's work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from midgard_contracts.ruleset.schema import Ruleset


@dataclass(frozen=True)
class CommandService:
    """`quotes` has the rule that answers each type of quote."""

    name: str
    quotes: Mapping[type, Callable[[Ruleset, Any], object]] = field(default_factory=dict)
    for_operators: bool = False
