"""`midgard snapshot`: a world at one position, in files that any DuckDB client or BI tool opens."""

from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from zipfile import ZipFile

import typer

from midgard_contracts.analysis import SnapshotFormat, SnapshotQuery
from midgard_contracts.views import View
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.infra.analysts import Analyst
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.projection import consult, describe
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


def write_snapshot(source: Source, out: Path, form: SnapshotFormat = "duckdb") -> View:
    """It is whole or absent, and private. A running world's comes from its own projector."""
    if out.exists() or out.is_symlink():
        raise ToolError(f"{out} exists already. Delete it, or choose another path.")
    if not out.parent.is_dir():
        raise ToolError(f"There is no folder {out.parent}.")
    with TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as drafts:
        draft = Path(drafts).absolute() / "snapshot"

        async def write(analyst: Analyst, position: int) -> View:
            draft.unlink(missing_ok=True)
            return await analyst.write_snapshot(SnapshotQuery(form, position), draft)

        view = consult(source, write)
        if form == "parquet":
            with ZipFile(draft) as archive:
                draft = draft.with_name("tables")
                archive.extractall(draft)
        draft.chmod(0o700 if form == "parquet" else 0o600)
        draft.rename(out)
    return view
