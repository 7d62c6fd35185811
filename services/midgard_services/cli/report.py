"""`midgard report`: a round's charts, in one HTML page."""

from pathlib import Path
from typing import Annotated

import typer

from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.sources.projection import describe
from midgard_services.operations.sources.source import Source


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .html file.")],
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
) -> None:
    """Chart a round's players, economy, units, wars and map in one page that needs no network."""
    # Imported here, so that `midgard --help` does not load Plotly.
    from midgard_services.operations.report.page import write_report

    view = write_report(Source.choose(log, data, nats, world), out)
    typer.echo(f"Wrote {out}, as of {describe(view)}.")
