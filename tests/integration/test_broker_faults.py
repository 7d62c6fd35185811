"""What the bus does when a broker goes silent, or is asked for more than it allows by default."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from unittest.mock import AsyncMock
from urllib.parse import urlsplit

import pytest
from nats.js import api
from structlog.testing import capture_logs

from midgard_services.commands.process import open_faststream
from midgard_services.infra.bus import RecordLog, SnapshotStore, connect, snapshots, watchdog
from midgard_services.infra.bus.access import Access
from midgard_services.infra.nats_server import PrivateBroker, config
from midgard_services.infra.wall_clock import system_wall_us
from tests.support.processes import freeze


@pytest.fixture
async def bus(nats_url):
    async with connect(nats_url, "test") as bus:
        yield bus


async def until_connected(client, port):
    async with asyncio.timeout(30):
        while not (client.is_connected and client.connected_url.port == port):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@asynccontextmanager
async def bus_client(url):
    async with connect(url, "test") as bus:
        yield bus.client


@asynccontextmanager
async def faststream_client(url):
    async with open_faststream(url, "test") as broker:
        yield await broker.connect()


@pytest.mark.parametrize("open_client", [bus_client, faststream_client])
async def test_a_client_with_unsent_bytes_leaves_a_silent_host(tmp_path, monkeypatch, open_client):
    options = Access.options
    monkeypatch.setattr(Access, "options", lambda *given: options(*given) | {"ping_interval": 0.2})
    monkeypatch.setattr(PrivateBroker, "_users", lambda _: config.one_user("shared"))
    async with AsyncExitStack() as stack:
        brokers = [await stack.enter_async_context(PrivateBroker(tmp_path / n)) for n in "ab"]
        by_port = {int(each.url.rpartition(":")[2]): each for each in brokers}
        url = ",".join(f"nats://midgard:shared@127.0.0.1:{port}" for port in by_port)
        client = await stack.enter_async_context(open_client(url))
        inbox = await client.subscribe("news")
        silent = client.connected_url.port
        freeze(by_port[silent].pid)
        stack.callback(os.kill, by_port[silent].pid, signal.SIGCONT)
        # More bytes than the sockets hold, from more senders than nats-py's own queue holds.
        await client.publish("unheard", bytes(1_000_000))
        for _ in range(12):
            await asyncio.sleep(0)
            flood = asyncio.gather(*(client.publish("unheard", bytes(10_000)) for _ in range(200)))
            stack.callback(flood.cancel)
        [other] = by_port.keys() - {silent}
        await until_connected(client, other)
        await client.publish("news", b"heard")
        assert (await inbox.next_msg(30)).data == b"heard"


async def test_a_client_that_closes_soon_after_it_connects_is_not_aborted(nats_url, monkeypatch):
    look_up, asked, closing = watchdog._addresses_of, asyncio.Event(), asyncio.Event()

    async def look_up_slowly(url):
        addresses = await look_up(url)
        asked.set()
        await closing.wait()
        return addresses

    monkeypatch.setattr(watchdog, "_addresses_of", look_up_slowly)
    with capture_logs() as logs:
        async with connect(nats_url, "test"):
            await asked.wait()
            closing.set()
    assert "broker_silent" not in [each["event"] for each in logs]


@asynccontextmanager
async def server_that_only_answers_pings():
    """Gives its URL, and the subjects that it knew of when it last answered."""
    answered_for = []

    async def serve(reader, writer):
        writer.write(b'INFO {"version":"2.15.1","max_payload":1048576}\r\n')
        subjects = []
        async for line in reader:
            if line.startswith(b"SUB"):
                subjects.append(line.split()[1])
            elif line.startswith(b"PING"):
                answered_for[:] = subjects
                writer.write(b"PONG\r\n")
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"nats://127.0.0.1:{server.sockets[0].getsockname()[1]}", answered_for


async def test_a_subscription_is_known_to_the_server_before_its_block_begins():
    async with (
        server_that_only_answers_pings() as (url, answered_for),
        connect(url, "test") as bus,
        bus.subscribe("news", AsyncMock()),
    ):
        assert b"news" in answered_for


async def test_a_client_leaves_a_node_that_is_cut_off_from_its_cluster(nats_url, monkeypatch):
    options = Access.options
    monkeypatch.setattr(
        Access, "options", lambda *given: options(*given) | {"dont_randomize": True}
    )
    monkeypatch.setattr(watchdog, "PROBE_S", 0.05)
    monkeypatch.setattr(watchdog, "CUT_OFF_AFTER_S", 0.2)
    working = urlsplit(nats_url)
    async with server_that_only_answers_pings() as (url, _):
        cut_off = url.replace("//", f"//{working.username}:{working.password}@")
        async with connect(f"{cut_off},{nats_url}", "test") as bus:
            assert bus.client.connected_url.port != working.port
            await until_connected(bus.client, working.port)


async def test_a_log_may_have_over_a_thousand_readers(tmp_path, servers, monkeypatch):
    monkeypatch.setenv("MIDGARD_NATS_SERVER", str(servers["newest"]))
    reader = api.ConsumerConfig(mem_storage=True, inactive_threshold=600)
    async with PrivateBroker(tmp_path) as broker, connect(broker.url, "test") as bus:
        jetstream, log = bus.streams.jetstream, RecordLog(bus, "main")
        await log.create()
        assert (await jetstream.stream_info(log.stream)).config.max_consumers == 100_000
        # The first release's streams have no limit of their own.
        await jetstream.add_stream(name="older", subjects=["older"])
        for _ in range(1_001):
            await jetstream.add_consumer("older", reader, timeout=30)
        async with aclosing(bus.streams.read("older")) as batches, asyncio.timeout(30):
            assert await anext(batches) == []


@pytest.mark.usefixtures("either_server")
async def test_the_chunks_of_a_cancelled_save_are_purged_by_a_later_one(bus, monkeypatch):
    async def chunks():
        state = (await jetstream.stream_info(snapshots.STREAM, ">")).state
        return sum(count for subject, count in state.subjects.items() if ".C." in subject)

    async def publish_and_be_cancelled(*message):
        await publish(*message)
        raise asyncio.CancelledError

    jetstream, store = bus.streams.jetstream, SnapshotStore(bus, "main")
    publish = jetstream.publish
    await SnapshotStore(bus, "other").save(b"kept")
    with monkeypatch.context() as patch:
        patch.setattr(jetstream, "publish", publish_and_be_cancelled)
        with pytest.raises(asyncio.CancelledError):
            await store.save(bytes(300_000))
    await store.save(b"first")
    assert await chunks() == 3, "a save that may still be going on is left alone"
    bus.wall_us = lambda: system_wall_us() + (snapshots.ABANDONED_AFTER_S + 1) * 10**6
    await store.save(b"second")
    assert await chunks() == 2
    assert (await store.load(), await SnapshotStore(bus, "other").load()) == (b"second", b"kept")
