"""`midgard snapshot`: a world at one position, in files that any DuckDB client or BI tool opens."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from midgard_contracts.values import MAX_ID
from midgard_contracts.views import View
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.errors import ToolError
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
    after: Annotated[
        int,
        typer.Option(
            metavar="POSITION", min=0, max=MAX_ID, help="Leave out the history up to this position."
        ),
    ] = 0,
    incremental: Annotated[
        bool,
        typer.Option(
            "--incremental", help="Keep a Parquet folder up to date: add only what is new to it."
        ),
    ] = False,
) -> None:
    """Write every SQL view to a DuckDB file or a folder of Parquet files."""
    is_database = form == Format.DUCKDB if form else out.suffix not in ("", ".parquet")
    source = Source.choose(log, data, nats, world)
    if not incremental:
        view = write_snapshot(source, out, "duckdb" if is_database else "parquet", after)
        typer.echo(f"Wrote {out}, as of {describe(view)}.")
    elif is_database or after:
        raise ToolError("--incremental needs a folder for Parquet as --out, and takes no --after.")
    else:
        _export_increment(source, out)


def _export_increment(source: Source, out: Path) -> None:
    # Imported here, so that asking a running projector for a snapshot does not load DuckDB.
    from midgard_services.operations.incremental_export import export_increment

    manifest, why_whole = export_increment(source, out)
    stamp = describe(View(manifest.epoch, manifest.position, manifest.as_of_ms))
    done = f"Wrote all of {out}, since {why_whole}." if why_whole else f"Brought {out} up to date."
    typer.echo(f"{done} It is as of {stamp}.")
