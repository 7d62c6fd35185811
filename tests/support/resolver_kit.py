"""Runs a resolver on a real broker, with orders put straight on its stream."""

import asyncio
from contextlib import aclosing, asynccontextmanager, suppress

import msgspec

from midgard_contracts.commands import AnyCommand
from midgard_contracts.records import WORLD_LOG, Order, Record
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.wire import Answers, OrderBatch
from midgard_services.game.engine import Engine
from midgard_services.game.genesis import creation_order
from midgard_services.infra.bus import OrderLog, RecordLog
from midgard_services.infra.worlds import create_world
from midgard_services.operations.audit import audit_logs
from midgard_services.resolver.service import run_resolver
from tests.support.game_kit import bare

VILLAGE = 1_000_020


def order(type_, key="", **fields):
    command = msgspec.convert({"type": type_, **fields}, AnyCommand)
    if "reason" in command.__struct_fields__:
        return Order(command, operator="operator", key=key)
    return Order(command, player=1, key=key, name="Astrid" if type_ == "join_world" else "")


def listed(key, *orders):
    replace = msgspec.structs.replace
    return [replace(each, key=key, index=i, of=len(orders)) for i, each in enumerate(orders)]


def rename(name, key=""):
    return order("rename_village", key, village=VILLAGE, name=name)


class Setup:
    def __init__(self, bus, world="main"):
        self.bus, self.world = bus, world
        self.log, self.orders = RecordLog(bus, world), OrderLog(bus, world)

    async def create(self, clock="manual", speed=1_000, revision=RULES_REVISION):
        rules = ruleset_from({"extends": "midgard", **bare()})
        await create_world(
            self.bus, self.world, creation_order(rules, 1, clock, speed, revision=revision)
        )
        await self.orders.append(OrderBatch([order("join_world")]))

    @asynccontextmanager
    async def resolver(self, skip_outages_over_s=None):
        task = asyncio.create_task(run_resolver(self.bus, self.world, skip_outages_over_s))
        try:
            yield task
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def ask(self, *orders):
        """The status and body for one command or list."""
        inbox = await self.bus.client.subscribe(self.bus.client.new_inbox())
        await self.orders.append(OrderBatch(list(orders), inbox.subject))
        [reply] = msgspec.json.decode((await inbox.next_msg(60)).data, type=Answers).replies
        return reply.status, msgspec.json.decode(reply.body)

    async def lines(self):
        return [line async for lines in self.log.read(0) for line in lines]

    async def records(self):
        return [msgspec.json.decode(line, type=Record) for line in await self.lines()]

    async def first(self, matches):
        async with aclosing(self.log.follow(0)) as batches:
            async for lines in batches:
                for line in lines:
                    if matches(record := msgspec.json.decode(line, type=Record)):
                        return record
        raise AssertionError

    async def resolve_like_release_1(self, records):
        """Decide the stream's first orders at the world's own revision, and store that many."""
        first, *rest = await self.messages()
        [creation] = msgspec.json.decode(first.data, type=OrderBatch).orders
        engine, sealed = Engine.create(creation, first.wall_us, (1, 0))
        lines = [sealed.line]
        for message in rest:
            orders = msgspec.json.decode(message.data, type=OrderBatch).orders
            for index, each in enumerate(orders):
                place = (message.sequence, index)
                lines += [line for _, line in engine.submit(each, message.wall_us, place)]
        await self.store(lines[:records])

    async def store(self, lines):
        writer = await self.log.writer()
        await writer.append(lines)

    async def messages(self):
        last, messages = await self.orders.last_sequence(), []
        async with aclosing(self.orders.follow(0)) as batches:
            while len(messages) < last:
                messages += await anext(batches)
        return messages

    async def verdict(self):
        return audit_logs((WORLD_LOG, line) for line in await self.lines()).verdict
