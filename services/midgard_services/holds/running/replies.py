"""What a sender is told of their records, the first time and at every retry."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Final

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands.holds import StepHold
from midgard_contracts.errors import Problem, problem
from midgard_contracts.holds.answers import HoldReceipt
from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.records import Order
from midgard_contracts.wire import Reply

KEPT_FOR_GOOD: Final = 100
KEPT_FOR_US: Final = 3_600 * 1_000_000

_FAILED: Final = "The command met a fault in the server, and had no effect. It is on record."
_KEY_REUSED: Final = "This Idempotency-Key was used with another body. Use a new key."


def reply_with(answer: object) -> Reply:
    status = answer.status if isinstance(answer, Problem) else int(HTTPStatus.OK)
    return Reply(status, msgspec.Raw(msgspec.json.encode(answer)))


class Replies:
    """The records of one hold's last 100 keys, and of all of its last hour."""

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
        """The reply to a command or a list, if its key is on record."""
        if (records := self._by_key.get(orders[0].key)) is None:
            return None
        if [record.order for record in records] != list(orders):
            return reply_with(problem("key_reused", _KEY_REUSED))
        outcomes = [self._outcome(record) for record in records]
        return reply_with(outcomes if orders[0].of else outcomes[0])

    def _outcome(self, record: HoldRecord) -> HoldReceipt | Problem:
        world = record.world
        if record.refusal:
            why = problem(record.refusal.code, record.refusal.detail)
        elif record.failure:
            why = problem("failed", _FAILED)
        else:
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
        return replace(
            why, epoch=world.epoch, position=world.position, at_ms=world.at_ms, hash=world.hash
        )
