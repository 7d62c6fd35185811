"""Three ways through the whole history, each beside the peer's replay."""

import time

import msgspec

from midgard_services.lab.bench.processes import MIDGARD, running, silence
from midgard_services.lab.bench.result import BenchError, Figure, at_least, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.operations.audit import Report


async def measure_fold(rig: Rig) -> list[Figure]:
    """As a resolver does it: verify the chain, decode each record, and evolve the state."""
    return _beside_peer(rig, "fold", rig.folded.seconds, 5)


async def measure_rebuild(rig: Rig) -> list[Figure]:
    return _beside_peer(rig, "rebuild", await rig.project(), 1)


async def measure_audit(rig: Rig) -> list[Figure]:
    """`midgard audit` from start to exit, with no snapshot from an earlier one."""
    history, log = rig.workload.history, rig.scratch / "audit.log"
    arguments, cache = ("audit", "--log", history, "--json"), str(rig.scratch / "cache")
    started = time.perf_counter()
    async with running(MIDGARD, *arguments, log=log, XDG_CACHE_HOME=cache) as audit:
        output, _ = await audit.communicate()
    seconds = time.perf_counter() - started
    if not output:
        raise silence(log)
    report = msgspec.json.decode(output, type=Report)
    if report.verdict != "sound":
        raise BenchError(f"The history fails its audit: {report.fault or report.verdict}.")
    return _beside_peer(rig, "audit", seconds, 1.5)


def _beside_peer(rig: Rig, name: str, seconds: float, target: float) -> list[Figure]:
    per_s, peer_per_s = rig.workload.events / seconds, rig.peer_replay_per_s
    return [
        Figure(f"{name}_s", round(seconds, 3), "s for the whole history"),
        Figure(f"{name}_events_per_s", round(per_s), "events a second"),
        Figure("peer_replay_events_per_s", round(peer_per_s), "events a second by the peer"),
        ratio(f"{name}_vs_peer", per_s, peer_per_s, "the peer", at_least(target)),
    ]
