"""What a sender is told of their records. A retry is answered by this same code."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Final

import msgspec
from msgspec.structs import replace

from midgard_contracts.errors import Problem, problem
from midgard_contracts.records import Order, Record
from midgard_contracts.views import Receipt
from midgard_contracts.visibility import Viewer, visible_events
from midgard_contracts.wire import Reply

_OK: Final = int(HTTPStatus.OK)
_FAILED: Final = "The command met a fault in the server, and had no effect. It is on record."
_KEY_REUSED: Final = "This Idempotency-Key was used with another body. Use a new key."

_encode: Final = msgspec.json.Encoder().encode


def reply_to(orders: Sequence[Order], records: Sequence[Record]) -> Reply:
    """`orders` are one command or one list, and `records` are theirs."""
    viewer = Viewer(orders[0].player, bool(orders[0].operator))
    if orders[0].of:
        return Reply(_OK, msgspec.Raw(_encode([_outcome(each, viewer) for each in records])))
    outcome = _outcome(records[0], viewer)
    status = outcome.status if isinstance(outcome, Problem) else _OK
    return Reply(status, msgspec.Raw(_encode(outcome)))


def reply_to_retry(orders: Sequence[Order], records: Sequence[Record]) -> Reply:
    """`records` are those that were made under the same key."""
    first_asked = [(each.order.command, each.order.of) for each in records if each.order]
    if first_asked != [(order.command, order.of) for order in orders]:
        return reply_of(problem("key_reused", _KEY_REUSED))
    return reply_to(orders, records)


def reply_of(why: Problem) -> Reply:
    return Reply(why.status, msgspec.Raw(_encode(why)))


def _outcome(record: Record, viewer: Viewer) -> Receipt | Problem:
    if record.refusal:
        why = problem(record.refusal.code, record.refusal.detail)
    elif record.failure:
        why = problem("failed", _FAILED)
    else:
        events = visible_events(record.events, viewer)
        return Receipt(record.epoch, record.position, record.at_ms, record.hash, events)
    return replace(
        why, epoch=record.epoch, position=record.position, at_ms=record.at_ms, hash=record.hash
    )
