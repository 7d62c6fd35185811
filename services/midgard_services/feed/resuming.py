"""Works out where in the log a feed goes on, from the last event that it holds."""

import asyncio
from typing import Final, NamedTuple

import msgspec

from midgard_services.feed.stream import Published
from midgard_services.infra.bus import OrderLog, RecordLog

# A feed that is switched on late in a round would take hours to publish all that came before.
BACKFILL_RECORDS: Final = 100_000
# Far longer than a NATS node that is cut off goes on showing its old, shorter copy of the log.
STALE_COPY_S: Final = 60
_POLL_S: Final = 0.2


class Start(NamedTuple):
    """The first event to publish is the one at or after this index of this record."""

    position: int
    event_index: int = 0


class _Epoch(msgspec.Struct):
    epoch: int


async def start_after(last: Published | None, log: RecordLog, orders: OrderLog) -> Start:
    if last is None:
        return Start(max(0, (await log.head()).position - BACKFILL_RECORDS) + 1)
    now = asyncio.get_running_loop().time
    deadline = now() + STALE_COPY_S
    while not await log.contains(last.record):
        end, epoch = await _end_in_present_epoch(log, orders)
        # Two restores from one archive share an epoch, so in the end the log is believed.
        if epoch != last.epoch or now() >= deadline:
            # A restore dropped that record. The feed goes on with the `epoch_begun` that says so.
            return Start(await _first_of_epoch(log, min(last.epoch + 1, epoch), end))
        await asyncio.sleep(_POLL_S)
    return Start(last.record.position, last.event_index + 1)


async def _end_in_present_epoch(log: RecordLog, orders: OrderLog) -> tuple[int, int]:
    """The log's last position and its epoch, once a resolver has begun that epoch."""
    while True:
        end = (await log.head()).position
        if end and (epoch := await _epoch_at(log, end)) == await orders.epoch():
            return end, epoch
        await asyncio.sleep(_POLL_S)


async def _first_of_epoch(log: RecordLog, epoch: int, end: int) -> int:
    """The first position of this epoch or a later one, by bisection."""
    low, high = 1, end
    while low < high:
        middle = (low + high) // 2
        if await _epoch_at(log, middle) < epoch:
            low = middle + 1
        else:
            high = middle
    return low


async def _epoch_at(log: RecordLog, position: int) -> int:
    return msgspec.json.decode((await log.lines_at([position]))[position], type=_Epoch).epoch
