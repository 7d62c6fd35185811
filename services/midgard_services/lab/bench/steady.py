"""Latency at a steady rate: of commands, of the views, and of the bare bus."""

import asyncio
import time
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import partial
from http import HTTPStatus
from itertools import cycle, repeat
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.state.snapshot import decode_snapshot
from midgard_contracts.views import View
from midgard_services.lab.bench.bare_bus import bare_bus
from midgard_services.lab.bench.load import Load, beats
from midgard_services.lab.bench.result import (
    BenchError,
    Figure,
    at_most,
    latency,
    percentile,
    ratio,
)
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.wires import Http, http_wire, nats_wire

_SHARE: Final = 0.1
_READS_PER_S: Final = 20
_PROBES_PER_S: Final = 10
_TOP_100: Final = "/leaderboards/population?limit=100"
# Unlike the other two, this answer is never cached.
_LAST_REPORT: Final = "/reports?limit=1"
_VIEW_AIM_MS: Final = 25
_LAG_AIM_MS: Final = 250


class Read(NamedTuple):
    """A view that reflected `position`."""

    wait_s: float
    answered: float
    position: int


async def measure_steady(rig: Rig) -> list[Figure]:
    server, seconds = await rig.server(), 2 * rig.seconds
    async with nats_wire(server.url) as wire, server.playing(_SHARE, rig.per_s) as moves:
        load = Load(wire, server.tokens)
        await load.steady(moves, seconds, rig.per_s)
    async with bare_bus(rig) as bare:
        await bare.steady(cycle(rig.workload.script), seconds, rig.per_s)
    p99, bus_p99 = percentile(load.waits_s, 99), percentile(bare.waits_s, 99)
    return [
        *latency("steady", load.waits_s, "for a command"),
        *latency("bus", bare.waits_s, "on the bare bus"),
        ratio("p99_vs_bus", p99, bus_p99, "the bare bus", at_most(3)),
        *load.soundness("steady"),
    ]


async def measure_views(rig: Rig) -> list[Figure]:
    server, seconds = await rig.server(), 2 * rig.seconds
    villages = decode_snapshot(rig.folded.state)[0].villages.values()
    windows = cycle([f"/map?x={each.x}&y={each.y}&radius=7" for each in villages if each.player])
    token = next(iter(server.tokens.values()))
    async with nats_wire(server.url) as wire, http_wire(server.address) as http:
        load = Load(wire, server.tokens)
        for path in (next(windows), _TOP_100, _LAST_REPORT):  # the first of each loads code
            await http.ask("GET", path, token)
        async with server.playing(_SHARE, rig.per_s) as moves, asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(load.steady(moves, seconds, rig.per_s))
            read = partial(_read_beside, sending, seconds, http, token)
            maps, boards, reports = await asyncio.gather(
                read(windows, _READS_PER_S),
                read(repeat(_TOP_100), _READS_PER_S),
                read(repeat(_LAST_REPORT), _PROBES_PER_S),
            )
    behind_s, rows_behind_s = lags_s(maps + boards, load.told_at), lags_s(reports, load.told_at)
    return [
        *latency("map", [each.wait_s for each in maps], "for a map window", _VIEW_AIM_MS),
        *latency("top_100", [each.wait_s for each in boards], "for the top 100", _VIEW_AIM_MS),
        *latency("view_lag", behind_s, "that these views are behind", _LAG_AIM_MS),
        *latency("projection_lag", rows_behind_s, "that DuckDB is behind", _LAG_AIM_MS),
        *latency("views_command", load.waits_s, "for a command meanwhile"),
        *load.soundness("views"),
    ]


def lags_s(reads: list[Read], told_at: Mapping[int, float]) -> list[float]:
    """For each view, the age of the oldest receipt that it did not show, or else 0."""
    positions = sorted(told_at)
    ages_s = []
    for read in reads:
        unseen = bisect_right(positions, read.position)
        told = told_at[positions[unseen]] if unseen < len(positions) else read.answered
        ages_s.append(max(0.0, read.answered - told))
    return ages_s


async def _read_beside(
    sending: asyncio.Task[None],
    seconds: float,
    http: Http,
    token: str,
    paths: Iterator[str],
    per_s: int,
) -> list[Read]:
    """Each read is timed from when it was due, and waits for no other."""

    async def read(due: float, path: str) -> Read:
        answer = await http.ask("GET", path, token)
        answered = time.perf_counter()
        if answer.status != HTTPStatus.OK:
            raise BenchError(f"The view {path} failed: {answer.body.decode()}")
        return Read(answered - due, answered, msgspec.json.decode(answer.body, type=View).position)

    async with asyncio.TaskGroup() as tasks:
        reads = [
            tasks.create_task(read(due, next(paths)))
            async for due in beats(per_s, seconds, lambda: not sending.done())
        ]
    return [each.result() for each in reads]
