"""Reads a world's logs from a broker, for commands that are not asynchronous."""

from collections.abc import AsyncGenerator, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from midgard_contracts.holds.records import hold_log
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.bus import Bus, OrderLog, RecordLog, Stored
from midgard_services.infra.bus.hold_log import HoldLogs, seen_by
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import connected, world_meant
from midgard_services.operations.sources.source import Source

T = TypeVar("T")


@contextmanager
def open_broker(source: Source) -> Iterator["BrokerLogs"]:
    # The connection has a thread of its own, so that it stays alive however slow the reader is.
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(connected(source, "reader")) as bus,
    ):
        yield BrokerLogs(portal, bus, portal.call(world_meant, bus, source.world))


class BrokerLogs:
    """The world's log is read up to `last`, the position that it had when it was opened."""

    def __init__(self, portal: BlockingPortal, bus: Bus, world: str) -> None:
        self.world = world
        self._portal = portal
        self._bus = bus
        self._records = RecordLog(bus, world)
        self._orders = OrderLog(bus, world)
        self._read = 0
        self.last = portal.call(self._records.head).position
        if not self.last:
            raise ToolError(f"The world {world} has no records here. Name another with --world.")

    def entries(self) -> Generator[tuple[str, bytes], None, None]:
        with closing(self.lines_after(0)) as lines:
            yield from ((WORLD_LOG, line) for line in lines)
        # Read the holds last. Their logs then contain every report that the world's log has
        # received from them.
        with closing(self._each(HoldLogs(self._bus, self.world).read_all())) as stretches:
            for stretch in stretches:
                log = hold_log(stretch.hold)
                yield from ((log, line) for line in seen_by(stretch.lines, self.last))

    def lines_after(self, position: int) -> Generator[bytes, None, None]:
        with closing(self._each(self._records.read(position))) as lines:
            wanted = islice(lines, max(0, self.last - position))
            for self._read, line in enumerate(wanted, position + 1):
                yield line

    def share_read(self) -> float | None:
        return self._read / self.last

    def locate(self, log: str, position: int, cause: str) -> str:
        return cause

    def hash_at(self, position: int) -> str | None:
        return self._portal.call(self._records.hash_at, position)

    def order_epoch(self) -> int | None:
        return self._portal.call(self._orders.epoch)

    def order_messages(self) -> Generator[Stored, None, None]:
        """Yield the messages that are on the order stream now, without waiting for more."""
        if last := self._portal.call(self._orders.last_sequence):
            with closing(self._each(self._orders.follow(0))) as messages:
                for message in messages:
                    yield message
                    if message.sequence >= last:
                        return

    def _each(self, batches: AsyncGenerator[list[T], None]) -> Generator[T, None, None]:
        async def next_batch() -> list[T] | None:
            return await anext(batches, None)

        async def close() -> None:
            await batches.aclose()

        try:
            while (batch := self._portal.call(next_batch)) is not None:
                yield from batch
        finally:
            # After a Ctrl-C the generator may still be running. It then ends with the connection.
            with suppress(RuntimeError):
                self._portal.call(close)
