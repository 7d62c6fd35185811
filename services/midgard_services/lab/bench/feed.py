"""What the event feed costs beside a server, and how far it is behind the receipts."""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Final

import msgspec
import psutil
from nats.aio.msg import Msg

from midgard_contracts.feed import feed_stream, feed_subject
from midgard_services.infra.bus import connect
from midgard_services.infra.nats_server.feed_broker import FeedBroker
from midgard_services.lab.bench.load import Load
from midgard_services.lab.bench.processes import MIDGARD, READY_S, cpu_time_s, running
from midgard_services.lab.bench.result import Figure, latency
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.server import REAL_TIME, BenchServer
from midgard_services.lab.bench.wires import nats_wire
from midgard_services.lab.bench.workload import WORLD

_SHARE: Final = 0.1


class _Placed(msgspec.Struct):
    position: int


class _Subscriber:
    """Notes when the last event of each record arrived."""

    def __init__(self) -> None:
        self.count = 0
        self.arrived_at: dict[int, float] = {}
        self._decode = msgspec.json.Decoder(_Placed).decode
        self._changed = asyncio.Event()

    async def take(self, message: Msg) -> None:
        self.count += 1
        self.arrived_at[self._decode(message.data).position] = time.perf_counter()
        self._changed.set()

    async def catch_up(self, server: BenchServer) -> None:
        position = (await server.operator.set_speed(speed_thousandths=REAL_TIME)).position
        async with asyncio.timeout(READY_S):
            while position not in self.arrived_at:
                self._changed.clear()
                await self._changed.wait()


async def measure_feed(rig: Rig) -> list[Figure]:
    server, subscriber = await rig.server(), _Subscriber()
    async with AsyncExitStack() as stack:
        broker = await stack.enter_async_context(FeedBroker(rig.scratch))
        bus = await stack.enter_async_context(connect(broker.subscriber_url, "bench"))
        await stack.enter_async_context(bus.subscribe(feed_subject(WORLD), subscriber.take))
        urls = {"MIDGARD_NATS": server.url, "MIDGARD_FEED_NATS": broker.url}
        service = running(MIDGARD, "service", "feed", log=rig.scratch / "feed.log", **urls)
        pids = (await stack.enter_async_context(service)).pid, broker.pid
        feed = [psutil.Process(pid) for pid in pids]

        await subscriber.catch_up(server)
        backlog, backlog_cpu_s = subscriber.count, cpu_time_s(feed)
        backlog_s = max(subscriber.arrived_at.values()) - min(subscriber.arrived_at.values())
        server_cpu_s = cpu_time_s(server.processes())
        async with nats_wire(server.url) as wire, server.playing(_SHARE, rig.per_s) as moves:
            load = Load(wire, server.tokens)
            await load.steady(moves, 2 * rig.seconds, rig.per_s)
        await subscriber.catch_up(server)
        cpu_s = cpu_time_s(feed) - backlog_cpu_s
        server_cpu_s = cpu_time_s(server.processes()) - server_cpu_s
        memory = sum(process.memory_info().rss for process in feed)
        stored = (await bus.streams.jetstream.stream_info(feed_stream(WORLD))).state

    events, arrived_at = subscriber.count - backlog, subscriber.arrived_at
    delays_s = [max(0, arrived_at[at] - t) for at, t in load.told_at.items() if at in arrived_at]
    return [
        Figure("feed_events_per_s", round(backlog / backlog_s), "events a second from a backlog"),
        *latency("feed_delay", delays_s, "from a receipt to its last event"),
        Figure(
            "feed_cpu_us", round(1e6 * cpu_s / events), "µs of CPU for an event, with its broker"
        ),
        Figure(
            "feed_vs_server", round(cpu_s / server_cpu_s, 2), "times the server's other CPU time"
        ),
        Figure("feed_memory_mb", round(memory / 1e6), "MB for the service and its broker"),
        Figure("feed_event_bytes", round(stored.bytes / stored.messages), "bytes for an event"),
        Figure("feed_events_per_order", round(events / load.acknowledged, 1), "events an order"),
        *load.soundness("feed"),
    ]
