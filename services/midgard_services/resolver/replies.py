"""Builds the reply to orders from their records, so that a retry gets the same reply."""

from collections.abc import Sequence

from midgard_contracts.errors import Problem
from midgard_contracts.records import Order, Record
from midgard_contracts.views import Receipt
from midgard_contracts.visibility import Viewer, sender_of, visible_events
from midgard_contracts.wire import Reply
from midgard_services.infra.replies import KEY_REUSED, problem_in, reply_with


def reply_to(orders: Sequence[Order], records: Sequence[Record]) -> Reply:
    """The reply to one command or one list of commands, given the records that it caused."""
    viewer = sender_of(orders[0])
    if orders[0].of:
        return reply_with([_outcome(each, viewer) for each in records])
    return reply_with(_outcome(records[0], viewer))


def reply_to_retry(orders: Sequence[Order], records: Sequence[Record]) -> Reply:
    """Repeat the reply for the key's first `records`, unless the retry's commands differ."""
    first_asked = [(each.order.command, each.order.of) for each in records if each.order]
    if first_asked != [(order.command, order.of) for order in orders]:
        return reply_with(KEY_REUSED)
    return reply_to(orders, records)


def _outcome(record: Record, viewer: Viewer) -> Receipt | Problem:
    if why := problem_in(record, record):
        return why
    events = visible_events(record.events, viewer)
    return Receipt(record.epoch, record.position, record.at_ms, record.hash, events)
