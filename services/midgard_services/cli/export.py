"""`midgard export`: a world's logs as an archive."""

from pathlib import Path
from typing import Annotated

import typer

from midgard_contracts.records import WORLD_LOG
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.export import export_archive
from midgard_services.operations.sources.source import Source

OutOption = Annotated[
    Path,
    typer.Option(
        "--out",
        metavar="FILE",
        envvar="MIDGARD_OUT",
        help="The archive to write, gzipped if its name ends in .gz.",
    ),
]


def export(
    out: OutOption,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
) -> None:
    """Write the logs of a world and its holds as JSON Lines. Keep the file from players."""
    name, heads = export_archive(Source.choose(log, data, nats, world), out)
    head = heads.pop(WORLD_LOG)
    typer.echo(f"Wrote {head.position:,} records of {name} to {out}.")
    if heads:
        records = sum(each.position for each in heads.values())
        typer.echo(f"Holds: {len(heads):,}, with {records:,} records.")
    typer.echo(f"Head: {head.position}:{head.hash}")
