"""Turns orders into sealed records. It is pure: the live resolver, the audit, the simulator and
the tests all run this same code, and bring their own wall time."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Final, NamedTuple, Self

from midgard_contracts.added_fields import as_of
from midgard_contracts.chain import seal
from midgard_contracts.commands.admin import BeginEpoch, CreateWorld, ReviseRules
from midgard_contracts.events import AnyEvent
from midgard_contracts.evolve import APPLY, begin, end
from midgard_contracts.evolve.world import create
from midgard_contracts.records import WORLD_LOG, Due, Order, Record, Refusal
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.state.digest import record_digest
from midgard_contracts.state.world import World
from midgard_services.game.admin.clockwork import time_of
from midgard_services.game.genesis import SYSTEM
from midgard_services.game.kernel.dice import salt
from midgard_services.game.kernel.rule import Events, RefusedError
from midgard_services.game.map.generation import generate
from midgard_services.game.rulebook import decide

Place = tuple[int, int] | None

_MAX_FAILURE_LENGTH: Final = 500


class Sealed(NamedTuple):
    record: Record
    line: bytes


class SpoiledError(Exception):
    """A rule or `evolve` raised, so the state cannot be trusted.

    Load it again, and pass `failure` for this `position` in the new engine's `failures`.
    """

    def __init__(self, position: int, error: Exception) -> None:
        self.position = position
        self.failure = repr(error)[:_MAX_FAILURE_LENGTH]
        super().__init__(f"position {position}: {self.failure}")


class Engine:
    """`failures` names the positions whose causes are recorded as failed, with no effect."""

    def __init__(self, world: World, failures: Mapping[int, str] = MappingProxyType({})) -> None:
        self.world = world
        self.failures = failures

    @classmethod
    def create(cls, order: Order, wall_us: int, place: Place = None) -> tuple[Self, Sealed]:
        """Make a world from its first order."""
        if not isinstance(order.command, CreateWorld):
            raise TypeError("a world's first order must be create_world")
        created = as_of(order.command.revision, generate(order.command))
        engine = cls(create(created, wall_us))
        return engine, engine._record(order, 0, wall_us, place, iter((created,)))

    def submit(self, order: Order, wall_us: int, place: Place = None) -> Iterator[Sealed]:
        """All that is due by the order's time, the order, and what it makes due at once."""
        yield from self.run_due(self.time_of(order, wall_us), wall_us)
        yield self.run_order(order, wall_us, place)
        yield from self.run_due(self.world.now_ms, wall_us)

    def revise(self, revision: int = RULES_REVISION) -> Iterator[Sealed]:
        """Move the world to a revision of the rules, unless it is there already.

        The record takes the times of the one before it. Orders that wait and things that fell due
        while no resolver ran come after it, and must not seem to be older.
        """
        if self.world.rules_revision < revision:
            order = Order(ReviseRules(revision), operator=SYSTEM)
            yield from self.submit(order, self.world.wall_us)

    def tick(self, wall_us: int) -> Iterator[Sealed]:
        """A clock order: all that is due by then. It leaves no record of its own."""
        return self.run_due(self.world.time_at(wall_us), wall_us)

    def time_of(self, order: Order, wall_us: int) -> int:
        return time_of(self.world, order, wall_us)

    def next_due_ms(self) -> int | None:
        entry = self.world.next_due()
        return entry[0] if entry else None

    def run_due(self, until_ms: int, wall_us: int) -> Iterator[Sealed]:
        world = self.world
        while (entry := world.next_due()) and entry[0] <= until_ms:
            # What follows from a late retry may be overdue, and time never runs backwards.
            due_ms, due = max(entry[0], world.now_ms), Due(entry[3], entry[4])
            # Its own wall time, so that the record is the same whichever order brought it about.
            due_us = world.clock.wall_us(due_ms) if world.clock.runs else wall_us
            if wall_us < world.starts_us:  # What is due at once does not wait for the start.
                due_us = wall_us
            yield self._record(due, due_ms, due_us, None, decide(world, due))

    def run_order(self, order: Order, wall_us: int, place: Place = None) -> Sealed:
        """The order alone. Nothing may still be due by its time."""
        at_ms = self.time_of(order, wall_us)
        return self._record(order, at_ms, wall_us, place, decide(self.world, order))

    def record_unreadable(self, failure: str, wall_us: int, place: Place) -> Sealed:
        """Put on record a message of the order stream that is no order."""
        failure = failure[:_MAX_FAILURE_LENGTH]
        return self._record(None, self.world.now_ms, wall_us, place, iter(()), failure)

    def _record(
        self,
        cause: Order | Due | None,
        at_ms: int,
        wall_us: int,
        place: Place,
        rule: Events,
        failure: str | None = None,
    ) -> Sealed:
        world = self.world
        position = world.position + 1
        failure = self.failures.get(position, failure)
        order = cause if isinstance(cause, Order) else None
        epoch = order.command.epoch if order and type(order.command) is BeginEpoch else world.epoch
        try:
            begin(world, at_ms, wall_us, cause)
            events, refusal = ((), None) if failure else self._follow(rule, refusable=bool(order))
            record = Record(
                log=WORLD_LOG,
                position=position,
                epoch=epoch,
                at_ms=at_ms,
                wall_us=wall_us,
                salt=salt(world.seed, epoch, position),
                place=place,
                order=order,
                due=cause if isinstance(cause, Due) else None,
                events=events,
                refusal=refusal,
                failure=failure,
                digest=record_digest(world, position),
            )
            sealed = Sealed(*seal(record, world.hash))
        except Exception as error:
            raise SpoiledError(position, error) from error
        end(world, sealed.record)
        return sealed

    def _follow(self, rule: Events, refusable: bool) -> tuple[tuple[AnyEvent, ...], Refusal | None]:
        world = self.world
        events = []
        try:
            for decided in rule:
                event = as_of(world.rules_revision, decided)
                APPLY[type(event)](world, event)
                events.append(event)
        except RefusedError as refused:
            if events or not refusable:
                raise RuntimeError(f"a rule refused too late: {refused.code}") from refused
            return (), refused.refusal(world.rules_revision)
        return tuple(events), None
