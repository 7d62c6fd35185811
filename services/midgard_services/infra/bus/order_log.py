"""A world's order log: a JetStream stream of `OrderBatch` messages, for one epoch.

Game time follows the times of these messages, and never runs backwards. So one clock that is an
hour fast must not land an hour of marches. Each message therefore has two times: the broker's
stamp, and its sender's clock in a header. The stamp counts, but only up to `MAX_SKEW_S` after the
sender's time. Both are stored, so every reader works out the same time.
"""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.commands.admin import ResumeWorld, SetSpeed
from midgard_contracts.wire import OrderBatch, orders_subject
from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import BusError, SlotTakenError
from midgard_services.infra.bus.reader import Stored

MAX_SKEW_S: Final = 5
CLOCK_ORDER: Final = msgspec.json.encode(OrderBatch())
_SENT: Final = "Midgard-Sent"
_EPOCH_PREFIX: Final = "orders of epoch "


class OrderLogHealth(NamedTuple):
    """`skew_s` is how far the clock that stamps orders is ahead of this process's."""

    skew_s: float
    replicas_behind: int


class OrderLog:
    def __init__(self, bus: Bus, world: str) -> None:
        self.stream = f"MIDGARD_ORDERS_{world}"
        self._subject = orders_subject(world)
        self._streams = bus.streams
        self._bus = bus

    async def create(self, epoch: int) -> None:
        await self._streams.create(self.stream, self._subject, f"{_EPOCH_PREFIX}{epoch}")

    async def epoch(self) -> int | None:
        """The epoch whose orders the stream holds, or None if there is no stream."""
        description = await self._streams.description(self.stream)
        if description is None:
            return None
        if not (number := description.removeprefix(_EPOCH_PREFIX)).isdecimal():
            raise BusError(f"The description of {self.stream} must be `{_EPOCH_PREFIX}N`.")
        return int(number)

    async def last_sequence(self) -> int:
        last = await self._streams.last(self.stream, self._subject)
        return last.sequence if last else 0

    async def append(self, batch: OrderBatch) -> int:
        # These orders tie game time to their own wall time. If that were an hour early, the next
        # order with the right time would move the world on by an hour.
        if any(isinstance(order.command, ResumeWorld | SetSpeed) for order in batch.orders):
            await self._require_clocks_to_agree()
        sent = {_SENT: str(self._bus.wall_us())}
        return await self._streams.append(self._subject, msgspec.json.encode(batch), sent)

    async def append_first(self, batch: OrderBatch) -> None:
        """Append the batch only if the stream is still empty."""
        with suppress(SlotTakenError):
            only_first = {"Nats-Expected-Last-Sequence": "0"}
            await self._streams.append(self._subject, msgspec.json.encode(batch), only_first)

    async def follow(self, after: int) -> AsyncGenerator[list[Stored], None]:
        """The messages after a sequence, without end. `wall_us` is the time that counts."""
        async with aclosing(self._streams.read(self.stream, after)) as batches:
            async for batch in batches:
                yield [_with_bounded_time(message) for message in batch]

    async def health(self) -> OrderLogHealth:
        asked_us = self._bus.wall_us()
        status = await self._streams.status(self.stream)
        # The broker read its clock at some time between the question and the answer.
        own_us = min(max(status.wall_us, asked_us), self._bus.wall_us())
        return OrderLogHealth((status.wall_us - own_us) / 1e6, status.replicas_behind)

    async def _require_clocks_to_agree(self) -> None:
        if abs(skew_s := (await self.health()).skew_s) > MAX_SKEW_S:
            raise BusError(
                f"The clocks of the broker and this service are {abs(skew_s):.0f} s apart."
                " Set them right before you resume a world or change its speed."
            )


def _with_bounded_time(message: Stored) -> Stored:
    sent = message.headers.get(_SENT, "")
    if not re.fullmatch(r"[0-9]{1,18}", sent):  # The first release sent no time.
        return message
    latest_us = int(sent) + MAX_SKEW_S * 1_000_000
    return message._replace(wall_us=latest_us) if message.wall_us > latest_us else message
