"""What a domain tells the rulebook."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import DueKind
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_contracts.values import Mission
from midgard_services.game.kernel.rule import Events, Sender

OrderRule = Callable[[World, Sender, Any], Events]
LandingRule = Callable[[World, March], Events]
DueRule = Callable[[World, int], Events]
Sequel = Callable[[World, Any], Events]
Migration = Callable[[World], Events]


@dataclass(frozen=True)
class Domain:
    """A rule for each command, each mission's landing, and each kind of due thing.

    A landing that is refused turns the march home. `sequels` follow events of their type, whoever
    gave them, once the cause's own rule is done. They let a domain react to those below it.

    `migrations` bring standing state into line with a change. Each runs once, in the record that
    moves an older world to the change's revision, when `world.has(change)` is already true.
    """

    orders: Mapping[type, OrderRule] = field(default_factory=dict)
    landings: Mapping[Mission, LandingRule] = field(default_factory=dict)
    due: Mapping[DueKind, DueRule] = field(default_factory=dict)
    sequels: Sequence[tuple[type[AnyEvent], Sequel]] = ()
    migrations: Mapping[Change, Migration] = field(default_factory=dict)
