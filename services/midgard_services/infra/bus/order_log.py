"""A world's order log: a JetStream stream of `OrderBatch` messages, for one epoch."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Final

import msgspec

from midgard_contracts.wire import OrderBatch, orders_subject
from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import BusError, SlotTakenError
from midgard_services.infra.bus.reader import Stored

_EPOCH_PREFIX: Final = "orders of epoch "


class OrderLog:
    def __init__(self, bus: Bus, world: str) -> None:
        self.stream = f"MIDGARD_ORDERS_{world}"
        self._subject = orders_subject(world)
        self._streams = bus.streams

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
        return await self._streams.append(self._subject, msgspec.json.encode(batch))

    async def append_first(self, batch: OrderBatch) -> None:
        """Append the batch only if the stream is still empty."""
        with suppress(SlotTakenError):
            only_first = {"Nats-Expected-Last-Sequence": "0"}
            await self._streams.append(self._subject, msgspec.json.encode(batch), only_first)

    def follow(self, after: int) -> AsyncGenerator[list[Stored], None]:
        return self._streams.read(self.stream, after)
