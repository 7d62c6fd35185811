"""The little that holds need to know of their world: its clock, rules, charters and absences.

Nearly all records change none of it. They are verified, but neither decoded nor folded.
"""

from collections.abc import Mapping
from typing import Final, Protocol

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.chain import ChainReader, Link
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.holds import HoldEnded, HoldFounded, TributePaid
from midgard_contracts.events.players import BanChanged, PlayerErased, PlayerJoined, VacationChanged
from midgard_contracts.events.world import (
    ClockSet,
    EpochBegun,
    RoundEnded,
    RoundWon,
    RulesetActivated,
    RulesRevised,
)
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.agenda import Agenda
from midgard_contracts.state.clock import Clock
from midgard_contracts.state.entities import Charter
from midgard_contracts.state.world import World

_FOLDED: Final = (
    *(ClockSet, EpochBegun, RulesRevised, RulesetActivated, RoundWon, RoundEnded),
    *(PlayerJoined, BanChanged, PlayerErased, VacationChanged),
    *(HoldFounded, TributePaid, HoldEnded),
)
_FOLDED_TAGS: Final = frozenset(kind.__struct_config__.tag for kind in _FOLDED)


class WorldFacts(Protocol):
    """The parts of a `World` that an outline keeps up to date."""

    seed: str
    rules: Ruleset
    rules_revision: int
    clock: Clock
    epoch: int
    position: int
    hash: str

    @property
    def holds(self) -> Mapping[int, Charter]: ...

    def time_at(self, wall_us: int) -> int: ...


class _Tagged(Struct, gc=False):
    type: str


class _Skimmed(Link, frozen=True, kw_only=True):
    at_ms: int
    events: tuple[_Tagged, ...] = ()
    failure: str | None = None


class WorldOutline:
    """It takes over the players and charters of `world`, and lets the rest go."""

    def __init__(self, world: World) -> None:
        self._world = World(
            world.seed,
            world.rules,
            world.rules_revision,
            world.clock,
            reserved={},
            agenda=Agenda(),
            position=world.position,
            hash=world.hash,
            epoch=world.epoch,
            now_ms=world.now_ms,
            winner=world.winner,
            players=world.players,
            holds=world.holds,
        )
        self._reader = ChainReader(_Skimmed, world.head)
        self.facts: WorldFacts = self._world

    def take(self, line: bytes) -> tuple[AnyEvent, ...]:
        """Follow the next stored line, and give those of its events that changed the outline."""
        world, skimmed = self._world, self._reader.read(line)
        # A failure can move the clock.
        if skimmed.failure or not _FOLDED_TAGS.isdisjoint([each.type for each in skimmed.events]):
            record = ChainReader(Record, world.head).read(line)
            events = tuple(event for event in record.events if isinstance(event, _FOLDED))
            fold(world, replace(record, events=events, due=None))
            return events
        world.position, world.hash, world.now_ms = skimmed.position, skimmed.hash, skimmed.at_ms
        return ()

    def is_away(self, player: int) -> bool:
        return self._world.players[player].is_away

    def is_shut_out(self, player: int) -> bool:
        """An operator, who is player 0, is not."""
        return player in self._world.players and self._world.players[player].is_shut_out

    def latest_charter(self, player: int) -> Charter | None:
        return self._world.holds.get(self._world.players[player].hold)
