"""The feed service between two real brokers, with a record log that the test writes."""

import asyncio
import json
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import msgspec
import pytest
from msgspec.structs import replace

import nats
from midgard_contracts.chain import Head, seal
from midgard_contracts.events.world import EpochBegun, InvitationsChanged
from midgard_contracts.feed import FeedEvent, feed_stream
from midgard_contracts.records import Record
from midgard_services.feed import publisher, resuming
from midgard_services.feed.stream import FeedStream, Outgoing, Published
from midgard_services.infra.bus import OrderLog, RecordLog, connect
from midgard_services.infra.bus.errors import SlotTakenError
from midgard_services.infra.nats_server import BrokerError
from midgard_services.infra.nats_server.feed_broker import FeedBroker
from midgard_services.server.hosting import keep_running
from tests.support.lone_gateway import W, bearer, staged
from tests.support.scripted_log import KEY, SALT, SEED

STREAM = feed_stream("main")
WAIT_S = 60


def events_of(lines):
    """What the feed should hold, worked out from the bare JSON."""
    return [
        {name: record[name] for name in ("epoch", "position", "at_ms")} | {"index": i, "event": e}
        for record in map(json.loads, lines)
        for i, e in enumerate(record.get("events", ()))
        if e["type"] not in ("world_created", "invitations_changed")
    ]


class Rig:
    def __init__(self, stage, broker, feed_bus, subscriber):
        self.stage, self.log, self.broker = stage, stage.log, broker
        self.feed_bus, self.subscriber = feed_bus, subscriber
        self.jetstream = subscriber.jetstream(timeout=WAIT_S)
        self.players = 0

    async def play(self, joins):
        for _ in range(joins):
            self.players += 1
            self.log.join(self.players, self.players % 20 - 10, -10 + self.players // 20)
        await self.stage.store()

    @asynccontextmanager
    async def publishing(self):
        run = partial(publisher.run_feed, self.stage.bus, self.feed_bus)
        task = asyncio.create_task(keep_running("main", run))
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def holds(self, expected):
        """Wait until the feed is as long as `expected`, and compare."""
        found = []
        async with asyncio.timeout(WAIT_S):
            async for batch in self.feed_bus.streams.read(STREAM):
                found += batch
                if len(found) >= len(expected):
                    break
        assert [json.loads(each.data) for each in found] == expected
        subjects = [f"midgard.main.events.{each['event']['type']}" for each in expected]
        assert [each.subject for each in found] == subjects
        return found


@pytest.fixture
async def rig(nats_url, tmp_path, monkeypatch):
    monkeypatch.setattr(publisher, "STANDBY_POLL_S", 0.02)
    async with AsyncExitStack() as stack:
        stage = await stack.enter_async_context(staged(nats_url))
        broker = await stack.enter_async_context(FeedBroker(tmp_path))
        feed_bus = await stack.enter_async_context(connect(broker.url, "feed"))
        await FeedStream(feed_bus, "main").create()
        url = broker.url_file.read_text().strip()
        subscriber = await nats.connect(url, reconnect_time_wait=0.05, error_cb=ignore)
        stack.push_async_callback(subscriber.close)
        yield Rig(stage, broker, feed_bus, subscriber)


async def ignore(error):
    pass


async def taken(subscription, count):
    messages = [await subscription.next_msg(WAIT_S) for _ in range(count)]
    return [json.loads(message.data) for message in messages]


async def test_every_kind_of_consumer_gets_each_event_as_plain_json_and_no_secret(rig):
    plain = await rig.subscriber.subscribe("midgard.main.events.>")
    pushed = await rig.jetstream.subscribe("midgard.main.events.*", durable="pushed")
    ordered = await rig.jetstream.subscribe("midgard.main.events.>", ordered_consumer=True)
    rig.log.add(InvitationsChanged({"c0de" * 16: 1}))
    await rig.play(3)
    expected = events_of(rig.log.lines)
    async with rig.publishing():
        stored = await rig.holds(expected)
    for subscription in (plain, pushed, ordered):
        assert await taken(subscription, 9) == expected
    assert not any(secret in repr(stored) for secret in (SEED, SALT, KEY, "c0de" * 16))

    subject = "midgard.main.events.player_joined"
    for player in (1, 2, 3):
        pulled = await rig.jetstream.pull_subscribe(subject, durable="joins")
        [message] = await pulled.fetch(1, WAIT_S)
        assert msgspec.json.decode(message.data, type=FeedEvent).event.player == player
        await message.ack_sync(WAIT_S)
        await pulled.unsubscribe()


async def test_a_publisher_goes_on_from_the_middle_of_a_record(rig):
    await rig.play(2)
    first = msgspec.json.decode(rig.log.lines[1], type=Record)
    event = FeedEvent(1, 2, 0, first.at_ms, first.events[0])
    feed = FeedStream(rig.feed_bus, "main")
    await feed.append([Outgoing(event, first.hash)], 0)
    with pytest.raises(SlotTakenError):
        await feed.append([Outgoing(event, first.hash)], 0)
    async with rig.publishing():
        await rig.holds(events_of(rig.log.lines))


async def test_rival_publishers_and_a_killed_broker_make_no_gap_or_repeat(rig):
    watching = await rig.subscriber.subscribe("midgard.main.events.>")
    await rig.subscriber.flush()
    async with rig.publishing():
        async with rig.publishing(), rig.publishing():
            for _ in range(5):
                await rig.play(10)
                await taken(watching, 30)
            await rig.play(100)
            await taken(watching, 1)
            os.kill(rig.broker.pid, signal.SIGKILL)
        await rig.play(20)
        await rig.holds(events_of(rig.log.lines))
    assert await FeedStream(rig.feed_bus, "main").last_sequence() == 3 * 170


async def test_a_new_feed_starts_with_only_the_latest_records(rig, monkeypatch):
    monkeypatch.setattr(resuming, "BACKFILL_RECORDS", 2)
    await rig.play(5)
    async with rig.publishing():
        await rig.holds(events_of(rig.log.lines[-2:]))


async def restore(rig, kept, epoch):
    """Replace the log with its first records, and begin a new epoch."""
    bus, lines = rig.stage.bus, rig.log.lines[:kept]
    log, orders = RecordLog(bus, "main"), OrderLog(bus, "main")
    await bus.streams.jetstream.delete_stream(log.stream)
    if await orders.epoch():
        await bus.streams.jetstream.delete_stream(orders.stream)
    last = msgspec.json.decode(lines[-1], type=Record)
    for events in [(EpochBegun(epoch),), last.events, last.events]:
        record = replace(last, hash="", position=last.position + 1, epoch=epoch, events=events)
        last, line = seal(record, last.hash)
        lines.append(line)
    await log.create()
    await orders.create(epoch)
    await (await log.writer()).append(lines)
    rig.log.lines = lines


async def test_restores_are_announced_where_the_histories_part(rig):
    await rig.play(6)
    before = events_of(rig.log.lines)
    async with rig.publishing():
        await rig.holds(before)
    await restore(rig, kept=3, epoch=2)
    await restore(rig, kept=5, epoch=3)
    after = events_of(rig.log.lines[3:])
    assert (after[0]["position"], after[0]["event"]) == (4, {"type": "epoch_begun", "epoch": 2})
    async with rig.publishing():
        await rig.holds(before + after)


async def test_an_old_copy_of_the_log_is_not_taken_for_a_restore(rig, monkeypatch):
    await rig.play(3)
    rig.log.join(4, 5, 5)
    newest = json.loads(rig.log.lines[-1])
    last = Published(newest["epoch"], Head(newest["position"], newest["hash"]), 0)
    log, orders = RecordLog(rig.stage.bus, "main"), OrderLog(rig.stage.bus, "main")
    await orders.create(epoch=last.epoch)
    with monkeypatch.context() as patch:
        patch.setattr(resuming, "STALE_COPY_S", 0)
        assert await resuming.start_after(last, log, orders) == resuming.Start(1)

    class CatchingUp(RecordLog):
        async def contains(self, head):
            found = await super().contains(head)
            await rig.stage.store()
            return found

    start = await resuming.start_after(last, CatchingUp(rig.stage.bus, "main"), orders)
    assert start == resuming.Start(newest["position"], 1)


async def test_a_subscriber_cannot_write_to_the_feed_or_change_it(rig):
    await rig.play(1)
    async with rig.publishing():
        await rig.holds(events_of(rig.log.lines))
    await FeedStream(rig.feed_bus, "other").create()

    async def state():
        infos = await rig.feed_bus.streams.jetstream.streams_info()
        return [(each.config, each.state.first_seq, each.state.last_seq) for each in infos]

    before, client = await state(), rig.subscriber
    harms = {f"$JS.API.STREAM.{verb}.{STREAM}": b"" for verb in ("DELETE", "PURGE")}
    harms[f"$JS.API.STREAM.UPDATE.{STREAM}"] = json.dumps({"name": STREAM, "max_msgs": 1}).encode()
    harms["$JS.API.STREAM.CREATE.NEW"] = b'{"name":"NEW"}'
    harms["midgard.main.events.round_won"] = b"{}"
    for subject, data in harms.items():
        await client.publish(subject, data, client.new_inbox())
    # The broker itself can be asked to send an answer or a delivery there.
    target = "midgard.other.events.round_won"
    await client.subscribe(target)
    await client.publish(f"$JS.API.STREAM.INFO.{STREAM}", b"", target)
    await rig.jetstream.add_consumer(STREAM, ack_policy="none", deliver_subject=target)
    pulled = await rig.jetstream.pull_subscribe("midgard.main.events.*", durable="last")
    await client.publish(f"$JS.API.CONSUMER.MSG.NEXT.{STREAM}.last", b"1", target)
    await pulled.fetch(1, WAIT_S)
    assert await state() == before


async def test_the_subscribers_url_is_kept_and_a_spoilt_one_is_named(tmp_path):
    urls = []
    for _ in range(2):
        async with FeedBroker(tmp_path) as broker:
            urls.append(broker.url_file.read_text())
            broker.url_file.write_text(urls[0].replace("\n", "\r\n"), "utf-8-sig")
    assert urls[0] == urls[1]
    assert broker.url_file.stat().st_mode & 0o777 == 0o600
    broker.url_file.write_text("nats://elsewhere")
    with pytest.raises(BrokerError, match=r"does not hold the feed's URL\. Delete"):
        await FeedBroker(tmp_path).__aenter__()


async def test_http_gives_the_same_objects_in_pages_of_any_size(rig, monkeypatch):
    await rig.play(4)
    rig.log.add()
    await rig.stage.store()
    expected = events_of(rig.log.lines)
    await rig.stage.tokens.install_staff("analyst", "ana", "a-token-for-an-analyst")
    analyst = bearer("a-token-for-an-analyst")
    async with rig.stage.gateway() as gateway:

        async def get(headers=analyst, **query):
            return (await gateway.http.get(f"{W}/events", params=query, headers=headers)).json()

        async def walk(after="", **query):
            page = await get(after=after, **query)
            assert len(page["events"]) <= query.get("limit", 1_000)
            return page["events"] + (await walk(page["next"], **query) if page["next"] else [])

        for limit in (1, 2, 3, 1_000):
            assert await walk(limit=limit) == expected
        assert await walk(after=3) == expected[6:]
        assert await walk(after="1-3-0") == expected[4:]
        monkeypatch.setattr("midgard_services.gateway.events.MAX_READ_BYTES", 1)
        assert await walk(types="player_joined,battle_fought") == expected[::3]

        end = await get(after=6)
        assert (end["events"], end["next"], end["cursor"]) == ([], None, "1-6")
        assert (await get(bearer(await rig.stage.token(1))))["code"] == "forbidden"
        assert "player_joined" in (await get(types="player_joind"))["detail"]
        for after, code in {"x": "invalid_request", "7": "history_changed"}.items():
            assert (await get(after=after))["code"] == code
        assert (await get(after="2-3"))["code"] == "history_changed"


async def test_a_message_that_is_lost_on_its_way_leaves_no_gap(rig, monkeypatch):
    publish, lost = rig.feed_bus.client.publish, []

    async def lossy(subject, data=b"", *arguments, **options):
        if b'"position":3,"index":1' in data and not lost:
            lost.append(data)
        else:
            await publish(subject, data, *arguments, **options)

    monkeypatch.setattr(rig.feed_bus.client, "publish", lossy)
    await rig.play(4)
    async with rig.publishing():
        await rig.holds(events_of(rig.log.lines))
    assert lost
