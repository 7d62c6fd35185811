"""`midgard bench`: how fast this machine runs a world, beside a peer and the bare bus."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Final

import msgspec
import typer

from midgard_services.cli.simulate import MAX_DAYS
from midgard_services.infra.logging import configure_logging
from midgard_services.lab.bench.result import Figure
from midgard_services.lab.bench.workload import STEADY_PER_S
from midgard_services.lab.bots.roster import MAX_BOTS
from midgard_services.operations.errors import ToolError

MAX_SECONDS: Final = 60
MAX_RATE: Final = 100_000
_EXTRA: Final = ("eventsourcing", "psutil")

_say: Final = partial(typer.echo, err=True)


def bench(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="One benchmark, or several with commas between."),
    ] = None,
    players: Annotated[
        int, typer.Option(envvar="MIDGARD_PLAYERS", min=1, max=MAX_BOTS, help="How many bots.")
    ] = 2_000,
    days: Annotated[
        int, typer.Option(envvar="MIDGARD_DAYS", min=1, max=MAX_DAYS, help="The history's length.")
    ] = 7,
    seconds: Annotated[
        float, typer.Option(envvar="MIDGARD_SECONDS", help="How long a load lasts.")
    ] = 5,
    rate: Annotated[
        int, typer.Option(min=1, max=MAX_RATE, help="Commands a second in a steady load.")
    ] = STEADY_PER_S,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An archive to use, in place of bots.")
    ] = None,
    as_json: Annotated[
        bool,
        typer.Option("--json", envvar="MIDGARD_JSON", help="Print the figures as one JSON object."),
    ] = False,
) -> None:
    """Measure speed on bots' play, beside a peer and the bare bus.

    The benchmarks are fold, audit, rebuild, crowd, hold, commands, steady, views, streams, idle,
    greedy, restart and landing; and questions and cookbook, which run only when they are named.
    """
    if missing := [package for package in _EXTRA if not find_spec(package)]:
        raise ToolError(f"This needs {' and '.join(missing)}. Install midgard-backend[bench].")
    if not 0 < seconds <= MAX_SECONDS:
        raise ToolError(f"--seconds must be more than 0, and at most {MAX_SECONDS}.")
    # This imports the extra's packages.
    from midgard_services.lab.bench.run import Plan, run_benchmarks

    names = _chosen(name)
    configure_logging(quiet=True)
    figures: list[Figure] = []

    def show(heading: str, more: list[Figure]) -> None:
        figures.extend(more)
        typer.echo("\n".join([heading, *map(_line_of, more)]), err=as_json)

    run_benchmarks(names, Plan(log, players, days, seconds, rate), _say, show)
    if as_json:
        typer.echo(msgspec.json.encode({each.key: each.value for each in figures}).decode())


def _chosen(names: str | None) -> list[str]:
    from midgard_services.lab.bench.catalogue import BENCHMARKS, BY_NAME_ONLY

    if names is None:
        return [name for name in BENCHMARKS if name not in BY_NAME_ONLY]
    for name in names.split(","):
        if name not in BENCHMARKS:
            raise ToolError(f"There is no benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    return [name for name in BENCHMARKS if name in names.split(",")]


def _line_of(figure: Figure) -> str:
    line = f"  {figure.key:<34}{figure.value:>12,} {figure.label}"
    if target := figure.target:
        verdict = "met" if target.is_met_by(figure.value) else "MISSED"
        return f"{line:<88} {target.side} {target.bound:,}: {verdict}"
    return line
