"""`midgard snapshot`: a world at one position, in files that any DuckDB client or BI tool opens."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.snapshot import write_snapshot
from midgard_services.operations.sources.projection import describe
from midgard_services.operations.sources.source import Source


class Format(StrEnum):
    DUCKDB = "duckdb"
    PARQUET = "parquet"


def snapshot(
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="A new .duckdb file, or a new folder for Parquet.")
    ],
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", help="By default duckdb if PATH has a suffix, else parquet."),
    ] = None,
) -> None:
    """Write every SQL view to a DuckDB file or a folder of Parquet files."""
    is_database = form == Format.DUCKDB if form else out.suffix not in ("", ".parquet")
    source = Source.choose(log, data, nats, world)
    view = write_snapshot(source, out, "duckdb" if is_database else "parquet")
    typer.echo(f"Wrote {out}, as of {describe(view)}.")
