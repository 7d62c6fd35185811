"""`midgard bench`: how fast this machine runs a world, and replays one."""

from pathlib import Path
from typing import Annotated, Final

import msgspec
import typer

from midgard_services.bench import BENCHMARKS, BenchError, Workload
from midgard_services.bots.roster import MAX_BOTS
from midgard_services.cli.failure import CliError

MAX_SECONDS: Final = 600


def bench(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help=f"One of {', '.join(BENCHMARKS)}. By default, all."),
    ] = None,
    players: Annotated[
        int, typer.Option(envvar="MIDGARD_PLAYERS", min=1, max=MAX_BOTS, help="How many bots.")
    ] = 200,
    seconds: Annotated[
        float, typer.Option(envvar="MIDGARD_SECONDS", help="How long each benchmark measures.")
    ] = 5,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For `cookbook` alone: an archive to query.")
    ] = None,
    as_json: Annotated[
        bool,
        typer.Option("--json", envvar="MIDGARD_JSON", help="Print the figures as one JSON object."),
    ] = False,
) -> None:
    """Measure commands a second, their latency, and replay speed, on bots' play."""
    if name is not None and name not in BENCHMARKS:
        raise CliError(f"There is no benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    if not 0 < seconds <= MAX_SECONDS:
        raise CliError(f"--seconds must be more than 0, and at most {MAX_SECONDS}.")
    if log and name != "cookbook":
        raise CliError("Only `midgard bench cookbook` takes --log.")
    values: dict[str, float] = {}
    if log:
        workload = Workload({}, [], [], seconds, log)
    else:
        typer.echo(f"Playing a history with {players:,} bots…", err=True)
        workload = Workload.play(players, seconds)
        values = {"players": players, "seconds": seconds, "history_records": len(workload.history)}
    for each in [name] if name else BENCHMARKS:
        typer.echo(each, err=as_json)
        try:
            figures = BENCHMARKS[each](workload)
        except BenchError as error:
            raise CliError(str(error)) from error
        for figure in figures:
            values[figure.key] = figure.value
            typer.echo(f"{figure.value:>12,} {figure.label}", err=as_json)
    if as_json:
        typer.echo(msgspec.json.encode(values).decode())
