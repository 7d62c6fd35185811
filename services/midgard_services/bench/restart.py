"""From `kill -9` of every process to ready: with the whole history, and with a tenth of it."""

from contextlib import aclosing
from itertools import takewhile
from statistics import median
from typing import Final, NamedTuple

from midgard_contracts.state.snapshot import decode_snapshot, snapshot_interval, unpack
from midgard_services.bench.load import PATIENCE_S, Load
from midgard_services.bench.result import BenchError, Figure, at_most, ratio
from midgard_services.bench.rig import Rig
from midgard_services.bench.stage import Stage
from midgard_services.bench.wires import nats_wire
from midgard_services.bench.workload import STEADY_PER_S, WORLD
from midgard_services.bus import RecordLog, SnapshotStore

# Of the way to the next snapshot. The commands that are in flight then go some of the rest.
_NEARLY: Final = 0.85
_ATTEMPTS: Final = 3


class _Restart(NamedTuple):
    seconds: float
    tail_percent: int


async def measure_restart(rig: Rig) -> list[Figure]:
    long = await _restart(await rig.stage(), rig.seconds)
    tenth = rig.workload.records // 10
    async with aclosing(rig.beside("tenth", lambda each: each.position <= tenth)) as shorter:
        short = await _restart(await shorter.stage(), rig.seconds)
    way = "% of the way to a snapshot then"
    return [
        Figure("restart_1x_s", round(short.seconds, 2), "s with a tenth of the history"),
        Figure("restart_1x_tail_percent", short.tail_percent, way),
        Figure("restart_10x_s", round(long.seconds, 2), "s with all of it"),
        Figure("restart_10x_tail_percent", long.tail_percent, way),
        ratio("restart_at_10x_history", long.seconds, short.seconds, "as long", at_most(1.5)),
    ]


async def _restart(stage: Stage, seconds: float) -> _Restart:
    for _ in range(_ATTEMPTS):
        position, interval, head = await _positions(stage)
        if (aim := position + round(_NEARLY * interval)) <= head or not stage.moves_left:
            break
        await _play_to(stage, aim)
    position, interval, head = await _positions(stage)
    times_s: list[float] = []
    while sum(times_s) < 2 * seconds:
        await stage.crash()
        times_s.append(await stage.start())
    return _Restart(median(times_s), round(100 * (head - position) / interval))


async def _positions(stage: Stage) -> tuple[int, int, int]:
    """The resolver's last snapshot, the records between snapshots, and the log's head."""
    stored = await SnapshotStore(stage.bus, WORLD).load()
    if stored is None:
        raise BenchError("The resolver has no snapshot.")
    world, _ = decode_snapshot(unpack(stored))
    head = await RecordLog(stage.bus, WORLD).head()
    return world.position, snapshot_interval(world), head.position


async def _play_to(stage: Stage, position: int) -> None:
    """At the steady rate, since game time leaps too far ahead of a faster load."""
    async with nats_wire(stage.url) as wire, stage.playing(1) as moves:
        load = Load(wire, stage.tokens)
        needed = takewhile(lambda _: load.position < position, moves)
        await load.steady(needed, PATIENCE_S, STEADY_PER_S)
