"""Commands, one a request, as fast as they are acknowledged: over NATS, HTTP and the references."""

import time
from itertools import cycle
from typing import Final

from midgard_services.infra.bus import OrderLog, RecordLog
from midgard_services.lab.bench import peer
from midgard_services.lab.bench.bare_bus import bare_bus
from midgard_services.lab.bench.load import Load
from midgard_services.lab.bench.result import Figure, at_least, at_most, latency, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.server import BenchServer
from midgard_services.lab.bench.tree import tree_figures
from midgard_services.lab.bench.wires import http_wire, nats_wire
from midgard_services.lab.bench.workload import WORLD

# Of the script.
_WARM_UP_SHARE: Final = 0.04
_TURN_SHARE: Final = 0.11


async def measure_commands(rig: Rig) -> list[Figure]:
    server, seconds, catch_up_s = await rig.server(), rig.seconds, 0.0
    async with nats_wire(server.url) as wire, http_wire(server.address) as http:
        async with server.playing(_WARM_UP_SHARE) as moves:
            await Load(wire, server.tokens).flat_out(moves, seconds)
        bytes_before, records_before = await _stored(server)
        nats, gateway = Load(wire, server.tokens), Load(http.send, server.tokens)
        # In this order, neither gains from a world that changes as it goes.
        for load in (nats, gateway, gateway, nats):
            async with server.playing(_TURN_SHARE) as moves:
                await load.flat_out(moves, seconds / 2)
                ended = time.perf_counter()
            catch_up_s = max(catch_up_s, time.perf_counter() - ended)
        bytes_after, records_after = await _stored(server)
    async with bare_bus(rig) as bare:
        await bare.flat_out(cycle(rig.workload.script), seconds)
    saves_per_s = peer.saves_per_s(rig.workload.sample, rig.scratch, seconds)
    orders = nats.acknowledged + gateway.acknowledged
    records, size = (records_after - records_before) / orders, (bytes_after - bytes_before) / orders
    return [
        Figure("commands_per_s", round(nats.per_s), "acknowledged a second over NATS"),
        Figure("http_per_s", round(gateway.per_s), "acknowledged a second over HTTP"),
        Figure("peer_saves_per_s", round(saves_per_s), "saves a second by the peer"),
        Figure("bus_per_s", round(bare.per_s), "acknowledged a second by the bare bus"),
        ratio("commands_vs_peer", nats.per_s, saves_per_s, "the peer", at_least(1.5)),
        ratio("commands_vs_bus", nats.per_s, bare.per_s, "the bare bus", at_least(0.2)),
        ratio("http_vs_nats", gateway.per_s, nats.per_s, "the NATS figure", at_least(0.5)),
        *latency("commands", nats.waits_s, "over NATS"),
        *nats.soundness("commands"),
        *gateway.soundness("http"),
        Figure("commands_catch_up_ms", round(1_000 * catch_up_s), "ms until views show the last"),
        Figure(
            "records_per_order", round(records, 1), "records, with what falls due", at_most(2.5)
        ),
        Figure("bytes_per_order", round(size), "bytes in the two logs, likewise"),
        *tree_figures(rig, records * nats.per_s),
    ]


async def _stored(server: BenchServer) -> tuple[int, int]:
    """The bytes of both logs, and the number of records."""
    records, jetstream = RecordLog(server.bus, WORLD), server.bus.streams.jetstream
    streams = (records.stream, OrderLog(server.bus, WORLD).stream)
    sizes = [(await jetstream.stream_info(stream)).state.bytes for stream in streams]
    return sum(sizes), (await records.head()).position
