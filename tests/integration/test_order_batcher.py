"""Group commit: when commands wait for each other, and when they do not."""

import asyncio
from contextlib import aclosing

import msgspec
import pytest

from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.records import Order
from midgard_contracts.wire import OrderBatch
from midgard_services.commands import order_batcher
from midgard_services.infra.bus import OrderLog, connect


async def ignore(subject, reply):
    pass


@pytest.fixture
async def log_together(nats_url):
    """Submits so many commands at once, and gives the next message's size and time."""
    async with connect(nats_url, "test") as bus:
        log = OrderLog(bus, "main")
        await log.create(1)
        batcher = order_batcher.OrderBatcher(bus, "main", ignore, tasks=None)
        running = asyncio.create_task(batcher.run())

        async def submit(count):
            for _ in range(count):
                batcher.submit("asker", "key", [Order(NoteActivity(), player=1)], 0)
            while not (messages := await anext(logged)):
                pass
            [message] = messages
            return len(msgspec.json.decode(message.data, type=OrderBatch).orders), message.wall_us

        async with aclosing(log.follow(0)) as logged:
            yield submit
        running.cancel()
        await asyncio.wait([running])


async def test_a_command_that_comes_alone_holds_up_no_other(log_together, monkeypatch):
    monkeypatch.setattr(order_batcher, "BUSY_GAP_S", 3_600)
    assert [(await log_together(count))[0] for count in (1, 1, 3)] == [1, 1, 3]


async def test_a_gap_follows_a_message_of_several_commands(log_together, monkeypatch):
    monkeypatch.setattr(order_batcher, "BUSY_GAP_S", 0.3)
    _, before_us = await log_together(1)
    await log_together(2)
    _, after_us = await log_together(1)
    assert after_us - before_us > 290_000
