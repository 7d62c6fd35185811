"""Latency at a steady rate: of commands, of the views, and of the bare bus."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from itertools import cycle
from typing import Final

from midgard_contracts.state.snapshot import decode_snapshot
from midgard_services.bench.bare_bus import bare_bus
from midgard_services.bench.load import Load, beats
from midgard_services.bench.result import BenchError, Figure, at_most, latency, percentile, ratio
from midgard_services.bench.rig import Rig
from midgard_services.bench.wires import Http, http_wire, nats_wire

_SHARE: Final = 0.15
_READS_PER_S: Final = 20
_TOP_100: Final = "/leaderboards/population?limit=100"
_VIEW_AIM_MS: Final = 20
_LAG_AIM_MS: Final = 250


async def measure_steady(rig: Rig) -> list[Figure]:
    stage, seconds = await rig.stage(), 2 * rig.seconds
    villages = decode_snapshot(rig.folded.state)[0].villages.values()
    windows = cycle([f"/map?x={each.x}&y={each.y}&radius=7" for each in villages if each.player])
    token = next(iter(stage.tokens.values()))
    async with nats_wire(stage.url) as wire, http_wire(stage.address) as http:
        load = Load(wire, stage.tokens)
        for path in (next(windows), _TOP_100):  # the first of each loads code
            await http.ask("GET", path, token)
        async with stage.playing(_SHARE) as moves, asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(load.steady(moves, seconds))
            read = partial(_read_beside, sending, seconds, http, token)
            maps = tasks.create_task(read(lambda: next(windows)))
            boards = tasks.create_task(read(lambda: _TOP_100))
            lags = tasks.create_task(read(lambda: f"?min_position={load.position}"))
    async with bare_bus(rig) as bare:
        await bare.steady(cycle(rig.workload.script), seconds)
    p99, bus_p99 = percentile(load.waits_s, 99), percentile(bare.waits_s, 99)
    return [
        *latency("steady", load.waits_s, "for a command"),
        *latency("bus", bare.waits_s, "on the bare bus"),
        ratio("p99_vs_bus", p99, bus_p99, "the bare bus", at_most(3)),
        *latency("map", maps.result(), "for a map window", _VIEW_AIM_MS),
        *latency("top_100", boards.result(), "for the top 100", _VIEW_AIM_MS),
        *latency("projection_lag", lags.result(), "until a view shows a receipt", _LAG_AIM_MS),
        *load.soundness("steady"),
    ]


async def _read_beside(
    sending: asyncio.Task[None], seconds: float, http: Http, token: str, path: Callable[[], str]
) -> list[float]:
    """Each read is timed from when it was due, and waits for no other."""

    async def read(due: float, path: str) -> float:
        # A view that is over 5 s behind says so, and is asked again.
        while (answer := await http.ask("GET", path, token)).status != HTTPStatus.OK:
            if answer.status != HTTPStatus.SERVICE_UNAVAILABLE or sending.done():
                break
        if answer.status not in (HTTPStatus.OK, HTTPStatus.SERVICE_UNAVAILABLE):
            raise BenchError(f"The view {path} failed: {answer.body.decode()}")
        return time.perf_counter() - due

    async with asyncio.TaskGroup() as tasks:
        reads = [
            tasks.create_task(read(due, path()))
            async for due in beats(_READS_PER_S, seconds, lambda: not sending.done())
        ]
    return [each.result() for each in reads]
