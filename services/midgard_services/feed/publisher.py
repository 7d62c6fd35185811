"""Copies a world's events from its log to its feed, in order and once each.

The service stores nothing of its own: the feed's last message says where to go on. Any number of
copies may run. Each message names the sequence that it follows, so the broker takes it from only
one of them, and the others stand by.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Final

import structlog

from midgard_contracts.chain import EMPTY, ChainReader, Head
from midgard_contracts.feed import feed_events
from midgard_contracts.records import Record
from midgard_services.feed.resuming import Start, start_after
from midgard_services.feed.stream import FeedStream, Outgoing
from midgard_services.infra.bus import Bus, OrderLog, RecordLog
from midgard_services.infra.bus.errors import SlotTakenError

MAX_IN_FLIGHT: Final = 256
STANDBY_POLL_S: Final = 0.5

logger = structlog.get_logger()


async def run_feed(bus: Bus, feed_bus: Bus, world: str) -> None:
    """Read the log on `bus` and publish on `feed_bus`, which may be the same, until cancelled."""
    log, orders, feed = RecordLog(bus, world), OrderLog(bus, world), FeedStream(feed_bus, world)
    await feed.create()
    logger.info("feed_open", stream=feed.name)
    sequence = await feed.last_sequence()
    while True:
        start = await start_after(await feed.published_at(sequence), log, orders)
        try:
            await _publish(log, start, feed, sequence)
        except SlotTakenError:
            sequence = await _stand_by(feed)


async def _publish(log: RecordLog, start: Start, feed: FeedStream, sequence: int) -> None:
    # The first message goes alone. Two copies that find the feed empty may start at different
    # events, and the loser's second message would otherwise fit behind the winner's first.
    window = 1
    async with aclosing(_events_from(log, start)) as batches:
        async for events in batches:
            while events:
                sent, events = events[:window], events[window:]
                await feed.append(sent, sequence)
                sequence, window = sequence + len(sent), MAX_IN_FLIGHT


async def _events_from(log: RecordLog, start: Start) -> AsyncGenerator[list[Outgoing]]:
    before = start.position - 1
    chain = ChainReader(Record, Head(before, await log.hash_at(before) or "") if before else EMPTY)
    async with aclosing(log.follow(before)) as batches:
        async for lines in batches:
            events: list[Outgoing] = []
            for record in map(chain.read, lines):
                fresh = (e for e in feed_events(record) if (e.position, e.index) >= start)
                events += (Outgoing(event, record.hash) for event in fresh)
                if len(events) >= MAX_IN_FLIGHT:
                    yield events
                    events = []
            yield events


async def _stand_by(feed: FeedStream) -> int:
    """Wait for as long as another copy keeps the feed growing, and give its last sequence."""
    seen = -1
    while (sequence := await feed.last_sequence()) != seen:
        seen = sequence
        await asyncio.sleep(STANDBY_POLL_S)
    return sequence
