"""Injects one fault after another, waits for recovery from each, and then checks the logs."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.holds.records import hold_log
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.bus.order_log import MAX_SKEW_S
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.lab.chaos.checkpoints import collect_checkpoints, false_checkpoints
from midgard_services.lab.chaos.deployment import Deployment, open_deployment, until
from midgard_services.lab.chaos.faults import Fault, inject, schedule
from midgard_services.lab.chaos.members import ChaosError
from midgard_services.lab.chaos.players import WORLD
from midgard_services.lab.chaos.verdict import count_violations, early_records, stale_writes
from midgard_services.operations.audit import audit_logs
from midgard_services.server.lifetime import run_process, until_stopped

TAKEOVER_WITHIN_S: Final = 5.0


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
    early: int
    checkpoints: int
    false_checkpoints: int
    stopped: str | None = None

    @property
    def is_sound(self) -> bool:
        wrongs = (self.lost, self.doubled, self.forked, self.stale_writes, self.wrong_views)
        return not (any(wrongs) or self.early or self.false_checkpoints) and self.audit == "sound"


class Plan(NamedTuple):
    """So many faults, of the `actions` named."""

    faults: int
    seed: int
    actions: Sequence[str]


def run_in_new_cluster(
    folder: Path, plan: Plan, in_namespaces: bool, on_fault: Callable[[Fault], None]
) -> TrialResult | None:
    """Start a cluster in `folder` and run a trial on it. Return None if a signal stops it."""
    results: list[TrialResult] = []

    async def trial() -> None:
        async with open_deployment(folder, plan.seed, in_namespaces) as deployment:
            results.append(await run_trial(deployment, plan, on_fault))

    run_process(lambda stop: until_stopped(stop, trial()))
    return results[0] if results else None


async def run_trial(
    deployment: Deployment, plan: Plan, on_fault: Callable[[Fault], None]
) -> TrialResult:
    """Raises `ChaosError` if the deployment does not recover, unless that is for lost writes."""
    history: list[Fault] = []
    try:
        await _play_through_faults(deployment, plan, history, on_fault)
    except ChaosError as error:
        result = await _check_logs(deployment, plan.seed, history)
        if result.is_sound:
            raise
        return replace(result, stopped=str(error))
    result = await _check_logs(deployment, plan.seed, history)
    return replace(result, wrong_views=await _wrong_views(deployment))


async def _play_through_faults(
    deployment: Deployment, plan: Plan, history: list[Fault], on_fault: Callable[[Fault], None]
) -> None:
    dice, stop = Random(plan.seed), asyncio.Event()
    async with task_group() as tasks:
        playing = [tasks.create_task(player.play(stop)) for player in deployment.players]
        witnessing = collect_checkpoints(deployment.gateways, deployment.checkpoints, stop)
        playing.append(tasks.create_task(witnessing))
        for action, target in islice(schedule(plan.actions, dice), plan.faults):
            for host in deployment.cluster.hosts.values():
                host.require_room()
            await deployment.all_are_answered()
            history.append(await inject(deployment, action, target, dice))
            on_fault(history[-1])
            await until(deployment.is_healthy, f"recovery from `{action}` of the {target}")
        await deployment.all_are_answered()
        stop.set()
        await until(lambda: asyncio.wait(playing), "the last answers")


async def _wrong_views(deployment: Deployment) -> int:
    head = await until(RecordLog(deployment.bus, WORLD).head, "the head of the log")
    wrong = 0
    for player in deployment.players * len(deployment.gateways):
        [village] = (await player.view("/me", head.position))["villages"]
        wrong += village["name"] != player.village_name
    return wrong


async def _read_logs(deployment: Deployment) -> list[tuple[str, bytes]]:
    """Each line, with the name of its log."""
    # Read the holds' logs first, so that they refer to no world record that is not read.
    held = [
        (hold_log(stretch.hold), line)
        async for stretches in HoldLogs(deployment.bus, WORLD).read_all()
        for stretch in stretches
        for line in stretch.lines
    ]
    world = [line async for lines in RecordLog(deployment.bus, WORLD).read(0) for line in lines]
    return [(WORLD_LOG, line) for line in world] + held


async def _check_logs(deployment: Deployment, seed: int, history: list[Fault]) -> TrialResult:
    entries = await until(lambda: _read_logs(deployment), "the logs")
    world = [line for log, line in entries if log == WORLD_LOG]
    acknowledged = [each for player in deployment.players for each in player.acknowledged]
    takeovers = [fault.takeover_s for fault in history if fault.takeover_s is not None]
    return TrialResult(
        seed,
        len(history),
        len({(each.command, each.item) for each in acknowledged}),
        *count_violations(acknowledged, [line for _, line in entries]),
        stale_writes(write.writer for write in deployment.writes),
        0,
        (await asyncio.to_thread(audit_logs, entries)).verdict,
        len(takeovers),
        max(takeovers, default=0),
        history,
        early_records(world, system_wall_us() + MAX_SKEW_S * 1_000_000),
        len(deployment.checkpoints),
        false_checkpoints(deployment.checkpoints, world),
    )
