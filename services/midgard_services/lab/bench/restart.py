"""From `kill -9` of every process to ready: with the whole history, and with a tenth of it."""

from contextlib import aclosing
from itertools import takewhile
from statistics import median
from typing import Final, NamedTuple

from midgard_contracts.state.snapshot import snapshot_interval
from midgard_services.infra.bus import RecordLog, SnapshotStore
from midgard_services.infra.snapshots import load_snapshot
from midgard_services.lab.bench.load import PATIENCE_S, Load
from midgard_services.lab.bench.result import BenchError, Figure, at_least, at_most, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.server import BenchServer
from midgard_services.lab.bench.wires import nats_wire
from midgard_services.lab.bench.workload import WORLD

# Of the way to the next snapshot. Each step goes half of what is left, for a load overshoots.
_NEARLY_PERCENT: Final = 85
_MAX_STEPS: Final = 12


class _Restart(NamedTuple):
    seconds: float
    tail_percent: int


async def measure_restart(rig: Rig) -> list[Figure]:
    long = await _restart(rig)
    tenth = rig.workload.records // 10
    async with aclosing(rig.beside("tenth", lambda each: each.position <= tenth)) as shorter:
        short = await _restart(shorter)
    way, nearly = "% of the way to a snapshot then", at_least(_NEARLY_PERCENT)
    return [
        Figure("restart_1x_s", round(short.seconds, 2), "s with a tenth of the history"),
        Figure("restart_1x_tail_percent", short.tail_percent, way, nearly),
        Figure("restart_10x_s", round(long.seconds, 2), "s with all of it"),
        Figure("restart_10x_tail_percent", long.tail_percent, way, nearly),
        ratio("restart_at_10x_history", long.seconds, short.seconds, "as long", at_most(1.5)),
    ]


async def _restart(rig: Rig) -> _Restart:
    server = await rig.server()
    position, interval, head = await _positions(server)
    for _ in range(_MAX_STEPS):
        left = (position - head) % interval or interval
        if 100 * left <= (100 - _NEARLY_PERCENT) * interval or not server.moves_left:
            break
        await _play_to(server, head + left // 2, rig.per_s)
        position, interval, head = await _positions(server)
    times_s: list[float] = []
    while sum(times_s) < 2 * rig.seconds:
        await server.crash()
        times_s.append(await server.start())
    return _Restart(median(times_s), 100 * (head - position) // interval)


async def _positions(server: BenchServer) -> tuple[int, int, int]:
    """The resolver's last snapshot, the records between snapshots, and the log's head."""
    log = RecordLog(server.bus, WORLD)
    loaded = await load_snapshot(SnapshotStore(server.bus, WORLD).load(), log)
    if loaded is None:
        raise BenchError("The resolver has no snapshot.")
    world, head = loaded.world, await log.head()
    return world.position, snapshot_interval(world), head.position


async def _play_to(server: BenchServer, position: int, per_s: int) -> None:
    """At the steady rate, since game time leaps too far ahead of a faster load."""
    async with nats_wire(server.url) as wire, server.playing(1, per_s) as moves:
        load = Load(wire, server.tokens)
        needed = takewhile(lambda _: load.position < position, moves)
        await load.steady(needed, PATIENCE_S, per_s)
