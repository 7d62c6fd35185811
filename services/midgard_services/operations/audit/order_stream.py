"""Holds a live world's records against the order stream that they were decided from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple, Protocol

import msgspec

from midgard_contracts.commands.admin import SystemCommand
from midgard_contracts.records import WORLD_LOG, Order, Record
from midgard_contracts.wire import OrderBatch
from midgard_services.operations.audit.difference import MismatchError, require_equal, shown
from midgard_services.operations.audit.report import Fault, OrdersChecked
from midgard_services.resolver.keys import KeyMemory

_decode_batch: Final = msgspec.json.Decoder(OrderBatch).decode


class Message(Protocol):
    @property
    def sequence(self) -> int: ...
    @property
    def wall_us(self) -> int: ...
    @property
    def data(self) -> bytes: ...


class _Logged(NamedTuple):
    """An order on the stream, or a message that is none."""

    place: tuple[int, int]
    wall_us: int
    order: Order | None


def check_orders(
    records: Iterable[Record], messages: Iterable[Message], epoch: int
) -> OrdersChecked | Fault:
    """Each of the epoch's orders is on record once, unchanged and in turn, unless it is a retry."""
    checked, keys = OrdersChecked(epoch), KeyMemory()
    stream = _new_orders(messages, keys, checked)
    for record in records:
        try:
            if record.epoch == epoch:
                checked.matched += _match(record, stream)
        except MismatchError as error:
            return error.fault_at(WORLD_LOG, record.position)
        keys.fold(record)
    checked.waiting = sum(1 for _ in stream)
    return checked


def _match(record: Record, stream: Iterator[_Logged]) -> bool:
    if record.place is None:
        if record.order and not isinstance(record.order.command, SystemCommand):
            raise MismatchError("place", "the order's place on the order stream", "nothing")
        return False
    logged = next(stream, None)
    # The resolver passes over whatever comes before the world's creation.
    while logged and record.position == 1 and logged.place < record.place:
        logged = next(stream, None)
    if logged is None:
        raise MismatchError("place", "nothing, as the order stream has ended", shown(record.place))
    if logged.place != record.place:
        expected = f"{shown(logged.place)}, where the order stream has {shown(logged.order)}"
        raise MismatchError("place", expected, shown(record.place))
    require_equal("order", logged.order, record.order)
    require_equal("wall_us", logged.wall_us, record.wall_us)
    return True


def _new_orders(
    messages: Iterable[Message], keys: KeyMemory, checked: OrdersChecked
) -> Iterator[_Logged]:
    """What must have a record. Each is judged by the keys in use when it is asked for."""
    for message in messages:
        sequence, wall_us = message.sequence, message.wall_us
        try:
            requests = list(_requests_in(_decode_batch(message.data).orders))
        except (ValueError, RecursionError):
            yield _Logged((sequence, 0), wall_us, None)
            continue
        for start, orders in requests:
            if keys.position_of(orders[0]) is not None:
                checked.retries += 1
                continue
            for index, order in enumerate(orders, start):
                yield _Logged((sequence, index), wall_us, order)


def _requests_in(orders: Sequence[Order]) -> Iterator[tuple[int, Sequence[Order]]]:
    """Each command or list. Not the resolver's code, since that is what is being checked."""
    start = 0
    while start < len(orders):
        length = max(orders[start].of, 1)
        request = orders[start : start + length]
        if len(request) < length or any(each.index != n for n, each in enumerate(request)):
            raise ValueError("a list is not whole")
        yield start, request
        start += length
