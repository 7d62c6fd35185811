"""Injects one fault after another, waits for recovery from each, and then checks the logs."""

import asyncio
import time
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import Final

from msgspec import Struct

from midgard_contracts.holds.records import hold_log
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.concurrency import task_group
from midgard_services.lab.chaos.cluster import placement_of
from midgard_services.lab.chaos.deployment import SERVICES, Deployment, open_deployment, until
from midgard_services.lab.chaos.members import Member
from midgard_services.lab.chaos.players import WORLD
from midgard_services.lab.chaos.verdict import count_violations, stale_writes
from midgard_services.operations.audit import audit_logs
from midgard_services.server.lifetime import run_process, until_stopped

TAKEOVER_WITHIN_S: Final = 5.0

_LEADER: Final = "leading resolver"
_RECORDS: Final = "leader of the records"
_ORDERS: Final = "leader of the orders"
_BOTH: Final = f"{_LEADER} and {_RECORDS}"
_TARGETS: Final = (_LEADER, _RECORDS, _ORDERS, _BOTH, "any node", *SERVICES)
_ACTIONS: Final = {"kill": Member.kill, "freeze": Member.freeze}
# The range of a fault's duration. Some end before any timeout fires, and some long after.
_LASTING_S: Final = (0.2, 6.0)


class Fault(Struct, omit_defaults=True):
    """`takeover_s` is the time from when the broker is available until a standby stores records."""

    action: str
    target: str
    victims: list[str]
    takeover_s: float | None = None


class TrialResult(Struct):
    """`midgard chaos --json` prints this. docs/guarantees.md explains each count."""

    seed: int
    faults: int
    acknowledged: int
    lost: int
    doubled: int
    forked: int
    stale_writes: int
    wrong_views: int
    audit: str
    takeovers: int
    slowest_takeover_s: float
    history: list[Fault]

    @property
    def is_sound(self) -> bool:
        wrongs = (self.lost, self.doubled, self.forked, self.stale_writes, self.wrong_views)
        return not any(wrongs) and self.audit == "sound"


def run_in_new_cluster(
    folder: Path, faults: int, seed: int, on_fault: Callable[[Fault], None]
) -> TrialResult | None:
    """Start a cluster in `folder` and run a trial on it. Return None if a signal stops it."""
    results: list[TrialResult] = []

    async def trial() -> None:
        async with open_deployment(folder, seed) as deployment:
            results.append(await run_trial(deployment, faults, seed, on_fault))

    run_process(lambda stop: until_stopped(stop, trial()))
    return results[0] if results else None


async def run_trial(
    deployment: Deployment, faults: int, seed: int, on_fault: Callable[[Fault], None]
) -> TrialResult:
    dice, history, stop = Random(seed), [], asyncio.Event()
    async with task_group() as tasks:
        playing = [tasks.create_task(player.play(stop)) for player in deployment.players]
        for action, target in islice(_schedule(dice), faults):
            await deployment.all_are_answered()
            history.append(await _inject(deployment, action, target, dice))
            await until(deployment.is_healthy, f"recovery from the {action} of the {target}")
            on_fault(history[-1])
        await deployment.all_are_answered()
        stop.set()
        await until(lambda: asyncio.wait(playing), "the last answers")
        return await until(lambda: _check_logs(deployment, seed, history), "the logs")


def _schedule(dice: Random) -> Iterator[tuple[str, str]]:
    """Yield faults in random order. Every kind comes once before any kind repeats."""
    kinds = list(product(_ACTIONS, _TARGETS))
    while True:
        yield from dice.sample(kinds, len(kinds))


async def _inject(deployment: Deployment, action: str, target: str, dice: Random) -> Fault:
    victims = await _victims(deployment, target, dice)
    fault = Fault(action, target, [victim.name for victim in victims])
    lasting_s = dice.uniform(*_LASTING_S)
    earlier = {write.writer for write in deployment.writes}
    for victim in victims:
        _ACTIONS[action](victim)
    if target in (_LEADER, _BOTH):
        fault.takeover_s = await _takeover_s(deployment, earlier, victims[1:])
    else:
        await asyncio.sleep(lasting_s)
    for victim in victims:
        victim.revive()
    return fault


async def _victims(deployment: Deployment, target: str, dice: Random) -> list[Member]:
    if target in SERVICES:
        return [dice.choice(deployment.services[target])]
    if target == "any node":
        return [dice.choice(deployment.cluster.nodes)]
    victims = [deployment.leading_resolver()] if target in (_LEADER, _BOTH) else []
    if target != _LEADER:
        stream = deployment.streams[target == _ORDERS]
        placement = await until(
            lambda: placement_of(deployment.bus, stream), f"a leader of {stream}"
        )
        victims.append(deployment.cluster.node(placement.leader))
    return victims


async def _takeover_s(deployment: Deployment, earlier: set[str], nodes: list[Member]) -> float:
    if nodes:
        await until(
            lambda: deployment.broker_is_available(nodes[0]), "the cluster to elect its leaders"
        )
    available_s = time.time()

    async def first_new_write_s() -> float | None:
        fresh = (w for w in deployment.writes if w.has_records and w.writer not in earlier)
        return next((write.wall_s for write in fresh), None)

    return round(max(0, await until(first_new_write_s, "a standby to take over") - available_s), 2)


async def _check_logs(deployment: Deployment, seed: int, history: list[Fault]) -> TrialResult:
    # Read the holds' logs first, so that they refer to no world record that is not read.
    entries = [
        (hold_log(stretch.hold), line)
        async for stretches in HoldLogs(deployment.bus, WORLD).read_all()
        for stretch in stretches
        for line in stretch.lines
    ]
    world = [line async for lines in RecordLog(deployment.bus, WORLD).read(0) for line in lines]
    entries[:0] = [(WORLD_LOG, line) for line in world]
    acknowledged = [each for player in deployment.players for each in player.acknowledged]
    wrong_views = 0
    for player in deployment.players * len(deployment.gateways):
        [village] = (await player.view("/me", len(world)))["villages"]
        wrong_views += village["name"] != player.village_name
    takeovers = [fault.takeover_s for fault in history if fault.takeover_s is not None]
    return TrialResult(
        seed,
        len(history),
        len({(each.command, each.item) for each in acknowledged}),
        *count_violations(acknowledged, [line for _, line in entries]),
        stale_writes(write.writer for write in deployment.writes),
        wrong_views,
        (await asyncio.to_thread(audit_logs, entries)).verdict,
        len(takeovers),
        max(takeovers, default=0),
        history,
    )
