"""Turns the order stream's messages into lines to store and answers to send. It does no I/O."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import msgspec
import structlog

from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.records import Order, Record
from midgard_contracts.wire import Answers, OrderBatch
from midgard_services.game.engine import Engine, Sealed
from midgard_services.infra.bus import Stored
from midgard_services.infra.logging import traces_commands
from midgard_services.resolver.replica import Replica
from midgard_services.resolver.replies import reply_to
from midgard_services.resolver.usage import UsageMeter

FULL_BYTES: Final = 256 * 1024
# A retry adds no line to the log, but it takes memory while it waits, so it counts toward a full
# outbox.
_RETRIED_ORDER_BYTES: Final = 256

_decode_batch: Final = msgspec.json.Decoder(OrderBatch).decode

logger = structlog.get_logger()


class Retry(NamedTuple):
    """A request whose idempotency key is already in the log, first at `position`.

    It is the `number`-th command or list of commands in its batch.
    """

    reply: str
    number: int
    orders: Sequence[Order]
    position: int


@dataclass
class Outbox:
    """What has been decided but not yet stored. The `lines` are stored before any reply is sent.

    `since_us` is the wall time of the oldest order in it, from which the lag is measured.
    """

    since_us: int = 0
    lines: list[bytes] = field(default_factory=list)
    size: int = 0
    failures: int = 0
    answers: list[tuple[str, Answers]] = field(default_factory=list)
    retries: list[Retry] = field(default_factory=list)


class Decider:
    """Runs orders through the engine, and collects the results in an outbox.

    Its methods are generators that yield after each addition to the outbox, so that the caller can
    empty it or let other tasks run.
    """

    def __init__(self, replica: Replica, failures: Mapping[int, str]) -> None:
        self._replica = replica
        self._failures = failures
        self._outbox = Outbox()
        self._taking_us = 0
        self._meter = UsageMeter()
        self._traces = traces_commands()
        self.engine = Engine(replica.world, failures) if replica.world else None

    @property
    def is_full(self) -> bool:
        return self._outbox.size >= FULL_BYTES

    def empty_outbox(self) -> Outbox:
        outbox, self._outbox = self._outbox, Outbox(self._taking_us)
        return outbox

    def give(self, order: Order, wall_us: int) -> Iterator[None]:
        """Decide an order that the resolver issues itself, and that is not in the order log."""
        assert self.engine
        self._begin(wall_us)
        return self._keep(self.engine.submit(order, wall_us), [])

    def revise(self, wall_us: int) -> Iterator[None]:
        """Move a world that an older release has run to this release's revision of the rules."""
        if self.engine:
            self._begin(wall_us)
            yield from self._keep(self.engine.revise(), [])

    def is_new(self, message: Stored) -> bool:
        """Whether a message holds an order that is neither on record nor a retry."""
        assert self.engine
        try:
            orders = _decode_batch(message.data).orders
        except (ValueError, RecursionError):
            return False
        done, keys = self.engine.world.place, self._replica.keys
        return any(
            (message.sequence, index) > done and keys.position_of(order) is None
            for index, order in enumerate(orders)
        )

    def take(self, message: Stored) -> Iterator[None]:
        """Decide one message, skipping any of its orders that the world has already recorded."""
        self._begin(message.wall_us)
        try:
            batch = _decode_batch(message.data)
            requests = list(_requests_in(batch.orders))
        except (ValueError, RecursionError) as error:
            yield from self._take_unreadable(message, str(error))
            return
        if self.engine is None:
            self._create(message, batch.orders)
            yield
            # An older release may have logged the first order.
            yield from self.revise(message.wall_us)
        elif not requests:
            yield from self._keep(self.engine.tick(message.wall_us), [])
        else:
            for number, (start, orders) in enumerate(requests):
                yield from self._decide(self.engine, message, batch.reply, number, start, orders)

    def _begin(self, wall_us: int) -> None:
        self._taking_us = wall_us
        if not self._outbox.size:
            self._outbox.since_us = wall_us

    def _decide(
        self,
        engine: Engine,
        message: Stored,
        reply: str,
        number: int,
        start: int,
        orders: Sequence[Order],
    ) -> Iterator[None]:
        sequence, done = message.sequence, engine.world.place
        first_position = self._replica.keys.position_of(orders[0])
        was_begun = (sequence, start) <= done
        records: list[Record] = []
        if first_position is None or was_begun:
            for index, order in enumerate(orders, start):
                if (sequence, index) > done:
                    sealed = engine.submit(order, message.wall_us, (sequence, index))
                    yield from self._keep(sealed, records)
        if not reply:
            return
        if len(records) == len(orders):
            answers = self._outbox.answers
            last = answers[-1] if answers and answers[-1][0] == reply else None
            if last and last[1].first + len(last[1].replies) == number:
                last[1].replies.append(reply_to(orders, records))
            else:
                answers.append((reply, Answers(number, [reply_to(orders, records)])))
            if not orders[0].operator:
                answers[-1][1].usage.append(self._meter.usage(engine.world, orders[0]))
            yield
        elif first_position is not None and (records or not was_begun):
            self._outbox.retries.append(Retry(reply, number, orders, first_position))
            self._outbox.size += _RETRIED_ORDER_BYTES * len(orders)
            yield

    def _create(self, message: Stored, orders: Sequence[Order]) -> None:
        if not (orders and isinstance(orders[0].command, CreateWorld)):
            logger.error("order_before_creation", sequence=message.sequence)
            return
        self.engine, sealed = Engine.create(orders[0], message.wall_us, (message.sequence, 0))
        self.engine.failures = self._failures
        self._replica.world = self.engine.world
        self._outbox.lines.append(sealed.line)

    def _take_unreadable(self, message: Stored, cause: str) -> Iterator[None]:
        place = (message.sequence, 0)
        if self.engine is None:
            logger.error("order_before_creation", sequence=message.sequence, cause=cause)
        elif place > self.engine.world.place:
            sealed = self.engine.record_unreadable(cause, message.wall_us, place)
            yield from self._keep([sealed], [])

    def _keep(self, sealed: Iterable[Sealed], ordered: list[Record]) -> Iterator[None]:
        for record, line in sealed:
            outbox = self._outbox
            outbox.lines.append(line)
            outbox.size += len(line)
            self._meter.count(record, len(line))
            if record.order:
                ordered.append(record)
                self._replica.keys.fold(record)
            if record.failure or self._traces:
                outbox.failures += bool(record.failure)
                _log(record)
            yield


def _requests_in(orders: Sequence[Order]) -> Iterator[tuple[int, Sequence[Order]]]:
    """Each command or list, with the index of its first order."""
    start = 0
    while start < len(orders):
        first = orders[start]
        request = orders[start : start + max(first.of, 1)]
        if first.index or (first.of and [o.index for o in request] != list(range(first.of))):
            raise ValueError(f"the list at order {start} is not whole")
        yield start, request
        start += len(request)


def _log(record: Record) -> None:
    command = record.order.key if record.order else None
    if record.failure:
        logger.error(
            "cause_failed", command=command, position=record.position, failure=record.failure
        )
    elif record.order:
        refusal = record.refusal.code if record.refusal else None
        logger.debug("command_resolved", command=command, position=record.position, refusal=refusal)
