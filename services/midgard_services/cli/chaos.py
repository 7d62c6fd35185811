"""`midgard chaos`: the promise, tried on a real cluster."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import msgspec
import typer

from midgard_contracts.decoding import suggest
from midgard_services.cli import options
from midgard_services.infra.logging import LEVEL_VARIABLE, configure_logging
from midgard_services.infra.nats_server.binary import SETTING, find_server
from midgard_services.lab.chaos.deployment import CLI_MODULE
from midgard_services.lab.chaos.faults import ACTIONS, Fault
from midgard_services.lab.chaos.hosts import restart_in_namespaces, why_no_namespaces
from midgard_services.lab.chaos.members import ChaosError
from midgard_services.lab.chaos.trial import (
    TAKEOVER_WITHIN_S,
    Plan,
    TrialResult,
    run_in_new_cluster,
)
from midgard_services.operations.errors import ToolError


def chaos(
    faults: Annotated[int, typer.Option(min=0, help="How many, one after another.")] = 20,
    seed: Annotated[int, typer.Option(help="Chooses the faults, the commands and the map.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help=f"One of {', '.join(ACTIONS)}; may be repeated."),
    ] = None,
    in_namespaces: Annotated[bool, typer.Option("--in-namespaces", hidden=True)] = False,
) -> None:
    """Break the processes, disks, network and clocks of a trial cluster, and check every receipt.

    Exits with 1 if anything acknowledged was lost, doubled or forked.
    """
    options.checked_seed(seed)
    plan = Plan(faults, seed, _checked_actions(only))
    if not in_namespaces:
        # Nothing can be fetched from inside them.
        os.environ[SETTING] = str(find_server(for_cluster=True))
        plan = _move_or_narrow(plan, as_json)
    # The trial's own connection suffers the faults too, which is not worth a warning.
    os.environ.setdefault(LEVEL_VARIABLE, "error")
    configure_logging()
    folder = Path(mkdtemp(prefix="midgard-chaos-"))
    kept = f"Its processes' logs and data are kept in {folder}."
    try:
        outcome = run_in_new_cluster(folder, plan, in_namespaces, _announce)
    except ChaosError as error:
        raise ToolError(f"The trial stopped. {error} {kept}") from None
    if outcome:
        typer.echo(msgspec.json.encode(outcome) if as_json else _summary(outcome))
        if outcome.stopped:
            typer.echo(f"The trial stopped. {outcome.stopped}", err=True)
        if not outcome.is_sound:
            typer.echo(f"The promise was broken. {kept}", err=True)
            raise typer.Exit(1)
    shutil.rmtree(folder)
    if not outcome:
        raise KeyboardInterrupt


def _checked_actions(only: list[str] | None) -> list[str]:
    for name in only or ():
        if name not in ACTIONS:
            raise ToolError(f"There is no kind of fault {name!r}. {suggest(name, ACTIONS)}")
    return [name for name in ACTIONS if not only or name in only]


def _move_or_narrow(plan: Plan, as_json: bool) -> Plan:
    """Start again in namespaces if the plan needs them. If there are none, do what needs none."""
    needy = [name for name in plan.actions if ACTIONS[name].needs_namespaces]
    if not needy:
        return plan
    if (obstacle := why_no_namespaces()) is None:
        command = [sys.executable, "-P", "-m", CLI_MODULE, "chaos", "--in-namespaces"]
        command += [f"--faults={plan.faults}", f"--seed={plan.seed}", *["--json"] * as_json]
        restart_in_namespaces([*command, *(f"--only={name}" for name in plan.actions)])
    skipped = f"Skipping {', '.join(needy)}: {obstacle}."
    if not (rest := [name for name in plan.actions if name not in needy]):
        raise ToolError(f"{skipped} No kind of fault is left.")
    typer.echo(skipped, err=True)
    return plan._replace(actions=rest)


def _announce(fault: Fault) -> None:
    took = "" if fault.takeover_s is None else f"; a standby took over in {fault.takeover_s} s"
    took += "" if fault.outage_s is None else f"; all were answered again in {fault.outage_s} s"
    victims = ", ".join(fault.victims)
    typer.echo(f"Injected `{fault.action}` on {victims} ({fault.target}){took}", err=True)


def _summary(outcome: TrialResult) -> str:
    slowest_s = outcome.slowest_takeover_s
    late = f", which is over the {TAKEOVER_WITHIN_S:g} s aimed at" * (slowest_s > TAKEOVER_WITHIN_S)
    takeovers = f"{outcome.takeovers} takeovers, the slowest in {slowest_s} s{late}."
    return (
        f"{outcome.faults} faults and {outcome.acknowledged} acknowledged commands:"
        f" {outcome.lost} lost, {outcome.doubled} doubled, {outcome.forked} forked.\n"
        f"{outcome.stale_writes} writes by a former leader, {outcome.wrong_views} wrong views,"
        f" {outcome.early} records ahead of time."
        f" The audit's verdict: {outcome.audit}.\n"
        f"{outcome.checkpoints} signed checkpoints, {outcome.false_checkpoints} of them false.\n"
        f"{takeovers if outcome.takeovers else 'No takeover was timed.'}"
    )
