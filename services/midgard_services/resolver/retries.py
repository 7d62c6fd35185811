"""Answers retries by reading their first records from the log, without holding up new orders."""

import asyncio
from contextlib import aclosing
from typing import Final

import msgspec
import structlog

from midgard_contracts.commands.admin import BeginEpoch
from midgard_contracts.records import Record
from midgard_contracts.wire import Answers
from midgard_services.infra.bus import Bus, BusError, RecordLog
from midgard_services.resolver.decider import Retry
from midgard_services.resolver.replies import reply_to_retry

MAX_WAITING_ORDERS: Final = 10_000
READERS: Final = 4

_decode_record: Final = msgspec.json.Decoder(Record).decode

logger = structlog.get_logger()


class Retries:
    """A bounded queue of retries.

    Dropping one is safe: its command service then answers 202, and the client sends it again.
    """

    def __init__(self, bus: Bus, log: RecordLog) -> None:
        self._bus = bus
        self._log = log
        self._waiting: asyncio.Queue[Retry] = asyncio.Queue()
        self._orders = 0

    def add(self, retry: Retry) -> None:
        if self._orders < MAX_WAITING_ORDERS:
            self._orders += len(retry.orders)
            self._waiting.put_nowait(retry)

    async def answer(self) -> None:
        """Answer queued retries one after another, until cancelled."""
        while True:
            retry = await self._waiting.get()
            self._orders -= len(retry.orders)
            command = retry.orders[0].key
            try:
                reply = reply_to_retry(retry.orders, await self._first_records(retry))
            except (BusError, msgspec.DecodeError) as error:
                logger.warning("retry_unanswered", command=command, cause=str(error))
                continue
            logger.debug("retry_answered", command=command, position=retry.position)
            answers = Answers(retry.number, [reply])
            await self._bus.reply(retry.reply, msgspec.json.encode(answers))

    async def _first_records(self, retry: Retry) -> list[Record]:
        """Read a request's records. A restore may have cut a list short.

        Between those of a list there can be due things, and the keyless orders of a resolver that
        took over in its middle.
        """
        records: list[Record] = []
        async with aclosing(self._log.fetch(retry.position - 1)) as lines:
            async for line in lines:
                record = _decode_record(line)
                if (order := record.order) and (order.key or type(order.command) is BeginEpoch):
                    if order.index != len(records):
                        return records
                    records.append(record)
                    if len(records) >= order.of:
                        return records
        # Returning too few records would make the retry look like a different request that reuses
        # the key.
        raise BusError(f"The broker did not give the records from position {retry.position}.")
