"""Copies an edition's views into files that stand alone."""

from pathlib import Path
from typing import Final
from zipfile import ZipFile

from duckdb import DuckDBPyConnection

from midgard_contracts.analysis import SnapshotFormat
from midgard_projections.analysis import schema
from midgard_projections.store.database import literal, transaction

# Clients and BI tools lag behind DuckDB, and cannot open its newest files.
_STORAGE_VERSION: Final = "v1.2.0"


def write_snapshot(
    edition: DuckDBPyConnection, form: SnapshotFormat, path: Path, after: int = 0
) -> None:
    """A DuckDB file with a table for each view, or a zip with a Parquet file for each."""
    if form == "duckdb":
        _write_database(edition, path, after)
    else:
        _write_parquet(edition, path, after)


def _write_database(edition: DuckDBPyConnection, path: Path, after: int) -> None:
    edition.execute(f"ATTACH {literal(path)} AS snapshot (STORAGE_VERSION '{_STORAGE_VERSION}')")
    for view in schema.view_names():
        edition.execute(f"CREATE TABLE snapshot.{view} AS {_rows_of(view, after)}")
    edition.execute("USE snapshot")
    with transaction(edition):
        schema.comment_on(edition, "TABLE")
        schema.create_functions(edition, stands_alone=True)
    edition.execute("USE midgard; DETACH snapshot")


def _write_parquet(edition: DuckDBPyConnection, path: Path, after: int) -> None:
    part = path.with_suffix(".parquet")
    with ZipFile(path, "w") as archive:
        for view in schema.view_names():
            edition.execute(f"COPY ({_rows_of(view, after)}) TO {literal(part)} (COMPRESSION zstd)")
            archive.write(part, f"{view}.parquet")
            part.unlink()


def _rows_of(view: str, after: int) -> str:
    return (
        f"FROM {view} WHERE position > {after}"
        if view in schema.growing_views()
        else f"FROM {view}"
    )
