"""Copies of the holds service on a real broker, with holds that run by the wall clock.

A copy does nothing on its way out, so cancelling one leaves just what kill -9 would.
"""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing
from itertools import count
from types import SimpleNamespace
from unittest.mock import AsyncMock

import msgspec
import pytest

from midgard_contracts.chain import ChainReader
from midgard_contracts.commands import AnyCommand
from midgard_contracts.holds.answers import HoldQuery, HoldStreamQuery
from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.holds.wire import (
    HoldRequest,
    Leave,
    Obey,
    Watch,
    bulletins_subject,
    holds_subject,
)
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.values import DAY_MS
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import OrderBatch
from midgard_services.game.genesis import creation_order
from midgard_services.gateway import holds as streams
from midgard_services.gateway.exchange import Call
from midgard_services.holds.service import orphans, runner, watchers, world_orders
from midgard_services.holds.service.process import run_holds
from midgard_services.infra.bus import FencedError, OrderLog, RecordLog, connect
from midgard_services.infra.bus.hold_log import HoldLogs, seen_by
from midgard_services.infra.worlds import create_world
from midgard_services.operations.audit.hold_replay import HoldAudit, WorldTies
from midgard_services.resolver.service import run_resolver
from tests.support.easy_hold import EASY, assault, barracks
from tests.support.game_kit import bare

WORLD = "main"
OWNER = Viewer(1)
VACATION = {"vacation": {"notice_hours": 0, "least_days": 1, "days_per_round": 5}}


class Site:
    """A world whose player 1 has the hold `hold`. `late_us` puts the copies' clocks forward."""

    def __init__(self, bus, stack):
        self.bus, self.logs = bus, HoldLogs(bus, WORLD)
        self.late_us = 0
        self._stack, self._keys = stack, count()

    def start(self, work):
        task = asyncio.create_task(work)
        self._stack.push_async_callback(kill, task)
        return task

    async def start_copy(self):
        ready = asyncio.Event()

        class Ready(AsyncExitStack):
            async def __aenter__(self):
                ready.set()

        def wall_us():
            return time.time_ns() // 1_000 + self.late_us

        task = self.start(run_holds(self.bus, WORLD, wall_us, Ready()))
        await ready.wait()
        return task

    async def found(self, clock="wall"):
        holds = EASY | {"ticks_per_second": 100}
        rules = ruleset_from({"extends": "midgard", **bare(), "holds": holds, **VACATION})
        await create_world(self.bus, WORLD, creation_order(rules, 1, clock, 1_000))
        self.start(run_resolver(self.bus, WORLD))
        await self.tell({"type": "join_world"}, player=1, name="Astrid")
        village = (await self.event("village_founded")).village
        hall = {"village": village, "building": "great_hall", "level": 3}
        await self.tell({"type": "set_building", **hall}, operator="operator")
        await self.tell({"type": "found_hold", "village": village}, player=1)
        self.hold = (await self.event("hold_founded")).hold

    async def tell(self, command, **sender):
        order = Order(msgspec.convert(command, AnyCommand), **sender)
        await OrderLog(self.bus, WORLD).append(OrderBatch([order]))

    async def event(self, tag, **fields):
        async with aclosing(RecordLog(self.bus, WORLD).follow(0)) as batches:
            async for lines in batches:
                for line in lines:
                    for event in msgspec.json.decode(line, type=Record).events:
                        plain = msgspec.to_builtins(event)
                        if {"type": tag, **fields}.items() <= plain.items():
                            return event
        return None

    async def ask(self, ask, viewer=OWNER, status=200):
        request = msgspec.json.encode(HoldRequest(viewer, ask))
        reply = msgspec.json.decode(await self.bus.request(holds_subject(WORLD), request))
        assert reply["status"] == status, reply
        return reply["body"]

    async def send(self, command, status=200):
        order = Order(msgspec.convert(command, AnyCommand), 1, key=str(next(self._keys)))
        return await self.ask(Obey(self.hold, [order]), status=status)

    async def view(self):
        return await self.ask(HoldQuery(self.hold))

    async def watch(self):
        """A queue of the frames from now on."""
        frames = asyncio.Queue()

        async def take(message):
            frames.put_nowait(msgspec.json.decode(message.data)["frame"])

        subject = bulletins_subject(WORLD, self.hold)
        await self._stack.enter_async_context(self.bus.subscribe(subject, take))
        await self.ask(Watch(self.hold, "watcher", picture=False))
        return frames

    async def stored(self, activity):
        """Wait until the hold's log ends with this activity."""
        async with aclosing(self.logs.follow()) as batches:
            async for _ in batches:
                if (last := await self.logs.last(self.hold)) and last.activity == activity:
                    return last
        return None

    async def lines(self):
        return [line async for batch in self.logs.read(self.hold) for line in batch]

    async def world(self):
        batches = RecordLog(self.bus, WORLD).read(0)
        return list(map(ChainReader(Record).read, [x async for batch in batches for x in batch]))

    async def audit(self):
        lines, ties = await self.lines(), WorldTies()
        for record in await self.world():
            ties.note(record)
        audit = HoldAudit(self.hold, ties)
        for line in lines:
            audit.read(line)
        audit.finish()
        return audit


async def kill(task):
    task.cancel()
    await asyncio.wait([task])


async def frame_where(frames, is_so):
    while not is_so(frame := await frames.get()):
        pass
    return frame


@pytest.fixture
async def site(nats_url, monkeypatch):
    monkeypatch.setattr(runner, "LEAD_S", 1)
    monkeypatch.setattr(watchers, "WATCH_LEASE_S", 60)
    monkeypatch.setattr(orphans, "SILENCE_S", 0.3)
    monkeypatch.setattr(orphans, "CHECK_S", 0.05)
    async with connect(nats_url, "test") as bus, AsyncExitStack() as stack:
        yield Site(bus, stack)


async def test_a_banned_players_commands_stay_out_of_the_holds_log(site):
    await site.found(clock="manual")
    await site.tell({"type": "ban_player", "player": 1}, operator="operator")
    await site.event("hold_ended")
    await site.start_copy()
    order = Order(
        msgspec.convert({"type": "pause_hold", "hold": site.hold}, AnyCommand), 1, key="k"
    )
    request = msgspec.json.encode(HoldRequest(OWNER, Obey(site.hold, [order])))
    reply = msgspec.json.decode(await site.bus.request(holds_subject(WORLD), request))
    assert reply["body"]["code"] == "hold_over"
    assert b"pause_hold" not in b"".join(await site.lines())


async def test_it_runs_while_watched_and_a_minute_after_a_command_and_else_rests(site, monkeypatch):
    monkeypatch.setattr(orphans, "SILENCE_S", 3_600)
    run, unloaded = runner.Runner.run, asyncio.Event()

    async def run_and_tell(*arguments):
        await run(*arguments)
        unloaded.set()

    monkeypatch.setattr(runner.Runner, "run", run_and_tell)
    await site.found()
    await site.start_copy()
    await site.ask(Watch(site.hold, "operator", picture=False), Viewer(operator=True))
    assert not (await site.view())["running"]

    frames = await site.watch()
    await frame_where(frames, lambda frame: frame["changes"]["tick"] == 3)
    await site.ask(Leave(site.hold, "watcher"))
    assert not (await site.view())["running"]

    await site.send(barracks(site.hold))
    site.late_us += 50_000_000
    assert (await site.view())["running"]
    monkeypatch.setattr(runner, "UNLOAD_AFTER_S", 0.3)  # 30 ticks' time
    site.late_us += 10_000_000
    rested = await site.stored("standing")

    waking = AsyncMock()
    monkeypatch.setattr(runner.Runner, "_tick_if_due", waking)
    await unloaded.wait()
    assert (waking.await_count, await site.logs.last(site.hold)) == (0, rested)
    await site.view()
    assert waking.await_count


async def test_it_stands_still_while_its_world_is_paused(site):
    await site.found()
    await site.start_copy()
    frames = await site.watch()
    await frame_where(frames, lambda frame: frame["running"])

    await site.tell({"type": "pause_world"}, operator="operator")
    stopped = await frame_where(frames, lambda frame: not frame["running"])
    assert (await site.view())["picture"]["tick"] == stopped["changes"]["tick"]

    await site.tell({"type": "resume_world"}, operator="operator")
    # After a pause shorter than a tick, the first frame only says that it runs again.
    tick = stopped["changes"]["tick"]
    moved = await frame_where(frames, lambda frame: frame["changes"]["tick"] != tick)
    assert moved["changes"]["tick"] == tick + 1


async def test_a_pause_stops_it_at_once_and_outlasts_its_host(site):
    await site.found()
    first = await site.start_copy()
    frames = await site.watch()
    await frame_where(frames, lambda frame: frame["running"])
    paused = await site.send({"type": "pause_hold", "hold": site.hold})
    await site.send(barracks(site.hold))
    await site.stored("standing")
    await kill(first)

    await site.start_copy()
    frames = await site.watch()
    view = await site.view()
    assert (view["paused"], view["running"]) == (True, False)
    assert (view["picture"]["tick"], view["totals"]["buildings"]) == (paused["tick"], 1)
    await site.send({"type": "resume_hold", "hold": site.hold})
    await frame_where(frames, lambda frame: frame["changes"]["tick"] > paused["tick"])
    await site.audit()


async def test_nobody_plays_it_for_an_owner_on_vacation(site):
    await site.found()
    await site.start_copy()
    frames = await site.watch()
    await frame_where(frames, lambda frame: frame["running"])

    await site.tell({"type": "start_vacation", "days": 2}, player=1)
    stopped = await frame_where(frames, lambda frame: not frame["running"])
    assert (await site.send(barracks(site.hold), 409))["code"] == "on_vacation"
    assert (await site.view())["picture"]["tick"] == stopped["changes"]["tick"]

    await site.tell({"type": "end_vacation"}, player=1)
    await frame_where(frames, lambda frame: frame["running"])
    await site.send(barracks(site.hold))
    await site.audit()


async def test_two_copies_agree_on_one_host_and_a_crash_undoes_nothing_that_was_shown(site):
    await site.found()
    first = await site.start_copy()
    await site.send(barracks(site.hold))
    host = (await site.logs.last(site.hold)).writer
    await site.start_copy()
    roads = [barracks(site.hold, x, 30) | {"kind": "road"} for x in range(40, 56)]
    await asyncio.gather(*map(site.send, roads))  # each goes to either copy
    assert (await site.logs.last(site.hold)).writer == host
    frames = await site.watch()
    shown = await frame_where(frames, lambda frame: frame["changes"]["tick"] > 20)

    await kill(first)
    while not frames.empty():
        shown = frames.get_nowait()
    receipt = await site.send(barracks(site.hold, 30))

    assert (await site.logs.last(site.hold)).writer != host
    assert receipt["tick"] >= shown["changes"]["tick"]
    site.late_us += 61_000_000
    await site.ask(Leave(site.hold, "watcher"))
    await site.stored("standing")
    view = await site.view()
    assert len(view["picture"]["buildings"]) == len(["castle", "barracks", "barracks", *roads])
    assert (await site.audit()).state_hash == view["state_hash"]


@pytest.mark.parametrize("dies", ["before telling", "after telling"])
async def test_a_razing_is_paid_once_though_its_host_dies_and_nobody_asks(site, monkeypatch, dies):
    await site.found()
    first, dying = await site.start_copy(), asyncio.Event()

    class DyingLog(OrderLog):
        async def append(self, batch):
            monkeypatch.setattr(world_orders, "OrderLog", OrderLog)
            if dies == "after telling":
                await super().append(batch)
            dying.set()
            await asyncio.Future()

    monkeypatch.setattr(world_orders, "OrderLog", DyingLog)
    await site.send(barracks(site.hold))
    await site.start_copy()
    while not (await site.view())["picture"]["strongholds"]:
        pass
    await site.send(assault(site.hold, 1))
    await dying.wait()
    site.late_us += 61_000_000

    await kill(first)
    await site.event("tribute_paid", stronghold=1)
    await site.stored("standing")

    events = [event for record in await site.world() for event in record.events]
    assert [e.resources.wood for e in events if getattr(e, "source", "") == "tribute"] == [300]
    await site.audit()


async def test_a_reader_that_lags_gets_a_new_picture_and_one_that_stops_is_dropped(
    site, monkeypatch
):
    monkeypatch.setattr(streams, "MAX_UNSENT_FRAMES", 2)
    await site.found()
    await site.start_copy()
    frames, sent = await site.watch(), []

    async def read_slowly(text):
        sent.append(msgspec.json.decode(text))
        if len(sent) == 1:
            tick = sent[0]["picture"]["tick"]
            await frame_where(frames, lambda frame: frame["changes"]["tick"] > tick + 5)
            monkeypatch.setattr(streams, "SEND_WAIT_S", 0.05)
        elif len(sent) == 3:
            await asyncio.Future()

    socket = AsyncMock(send_text=read_slowly, receive=asyncio.Future)
    tokens = AsyncMock(**{"confirm.return_value": SimpleNamespace(viewer=OWNER)})
    gateway = SimpleNamespace(bus=site.bus, tickets=AsyncMock(), tokens=tokens)

    await streams.watch(gateway, Call({}, world=WORLD, query=HoldStreamQuery(site.hold)), socket)

    assert [frame["type"] for frame in sent] == ["picture", "picture", "changes", "error"]
    socket.close.assert_awaited_once_with(4409, "slow_reader")


async def test_a_hold_is_given_up_with_its_village(site):
    await site.found(clock="manual")
    await site.start_copy()
    await site.stored("standing")

    await site.tell({"type": "advance_clock", "ms": 31 * DAY_MS}, operator="operator")
    await site.stored("over")

    assert (await site.view())["picture"]["status"] == "abandoned"
    await site.audit()


async def test_a_log_is_fenced_and_can_be_cut_and_restored(site):
    await site.found(clock="manual")
    copy = await site.start_copy()
    cut = (await site.send(barracks(site.hold)))["position"]
    await site.tell({"type": "advance_clock", "ms": 1}, operator="operator")
    await site.event("clock_set")
    await site.send(barracks(site.hold, 30))
    await kill(copy)
    lines, elsewhere = await site.lines(), HoldLogs(site.bus, "elsewhere")

    await elsewhere.restore(seen_by(lines, cut))
    await elsewhere.restore(seen_by(lines, cut))

    restored = [x async for batch in elsewhere.read_all() for each in batch for x in each.lines]
    assert restored == lines[:-1]
    assert msgspec.json.decode(restored[-1], type=HoldRecord).summary.hold.gold == 850
    old = await elsewhere.claim(site.hold, "old", await elsewhere.last(site.hold))
    await elsewhere.claim(site.hold, "new", await elsewhere.last(site.hold))
    with pytest.raises(FencedError):
        await old.append(lines[-1:], "standing")
