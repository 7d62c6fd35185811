"""Builds the reply to a hold's orders from their records, so that a retry gets the same reply."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from midgard_contracts.commands.holds import StepHold
from midgard_contracts.errors import Problem
from midgard_contracts.holds.answers import HoldReceipt
from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.records import Order
from midgard_contracts.wire import Reply
from midgard_services.infra.replies import KEY_REUSED, problem_in, reply_with

KEPT_FOR_GOOD: Final = 100
KEPT_FOR_US: Final = 3_600 * 1_000_000


class Replies:
    """Remembers the records of a hold's last 100 idempotency keys, and all from the last hour."""

    def __init__(self, hold: int) -> None:
        self._hold = hold
        self._by_key: dict[str, list[HoldRecord]] = {}

    def recall(self, record: HoldRecord) -> None:
        if record.order is None:
            return
        lean = replace(record, opening=None, summary=None, checkpoint=None)
        self._by_key.setdefault(record.order.key, []).append(lean)
        while len(self._by_key) > KEPT_FOR_GOOD:
            key, records = next(iter(self._by_key.items()))
            if record.wall_us - records[0].wall_us <= KEPT_FOR_US:
                break
            del self._by_key[key]

    def to(self, orders: Sequence[Order]) -> Reply | None:
        """The reply to a command or a list of commands, or None if its key has not been used."""
        if (records := self._by_key.get(orders[0].key)) is None:
            return None
        if [record.order for record in records] != list(orders):
            return reply_with(KEY_REUSED)
        outcomes = [self._outcome(record) for record in records]
        return reply_with(outcomes if orders[0].of else outcomes[0])

    def _outcome(self, record: HoldRecord) -> HoldReceipt | Problem:
        world = record.world
        if why := problem_in(record, world):
            return why
        is_step = record.order and type(record.order.command) is StepHold
        return HoldReceipt(
            epoch=world.epoch,
            position=world.position,
            at_ms=world.at_ms,
            hash=world.hash,
            events=record.milestones if is_step else record.events,
            hold=self._hold,
            tick=record.tick,
            hold_position=record.position,
            hold_hash=record.hash,
        )
