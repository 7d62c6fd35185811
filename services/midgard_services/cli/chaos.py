"""`midgard chaos`: the promise, tried on a real cluster."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import msgspec
import typer

from midgard_services.cli import options
from midgard_services.lab.chaos.members import ChaosError
from midgard_services.lab.chaos.trial import (
    TAKEOVER_WITHIN_S,
    Fault,
    TrialResult,
    run_in_new_cluster,
)
from midgard_services.operations.errors import ToolError


def chaos(
    faults: Annotated[int, typer.Option(min=0, help="How many, one after another.")] = 20,
    seed: Annotated[int, typer.Option(help="Chooses the faults, the commands and the map.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Kill and freeze the processes of a cluster on loopback, and check every receipt.

    Exits with 1 if anything acknowledged was lost, doubled or forked.
    """
    options.checked_seed(seed)
    folder = Path(mkdtemp(prefix="midgard-chaos-"))
    kept = f"Its processes' logs and data are kept in {folder}."
    try:
        outcome = run_in_new_cluster(folder, faults, seed, _announce)
    except ChaosError as error:
        raise ToolError(f"The trial stopped. {error} {kept}") from None
    if outcome:
        typer.echo(msgspec.json.encode(outcome) if as_json else _summary(outcome))
        if not outcome.is_sound:
            typer.echo(f"The promise was broken. {kept}", err=True)
            raise typer.Exit(1)
    shutil.rmtree(folder)
    if not outcome:
        raise KeyboardInterrupt


def _announce(fault: Fault) -> None:
    took = "" if fault.takeover_s is None else f"; a standby took over in {fault.takeover_s} s"
    typer.echo(f"{fault.action} {fault.target} ({', '.join(fault.victims)}){took}", err=True)


def _summary(outcome: TrialResult) -> str:
    slowest_s = outcome.slowest_takeover_s
    late = f", which is over the {TAKEOVER_WITHIN_S:g} s aimed at" * (slowest_s > TAKEOVER_WITHIN_S)
    return (
        f"{outcome.faults} faults and {outcome.acknowledged} acknowledged commands:"
        f" {outcome.lost} lost, {outcome.doubled} doubled, {outcome.forked} forked.\n"
        f"{outcome.stale_writes} writes by a former leader, {outcome.wrong_views} wrong views."
        f" The audit's verdict: {outcome.audit}.\n"
        f"{outcome.takeovers} takeovers, the slowest in {slowest_s} s{late}."
    )
