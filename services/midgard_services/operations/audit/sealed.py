"""Compares a live projection's sealed history with what the audited log gives.

Where a projector seals depends on when it happened to commit. So the replayed projection is sealed
at the same positions, one segment at a time, and each pair of files is compared.
"""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from midgard_contracts.records import WORLD_LOG
from midgard_projections.analysis import segments
from midgard_projections.store.database import head_of, literal, open_database
from midgard_services.operations.audit.difference import MismatchError, require_equal, shown
from midgard_services.operations.audit.report import Fault
from midgard_services.operations.audit.rows import require_same_rows

_SEGMENTS: Final = "SELECT file, first, last, erased FROM internal.segments ORDER BY first, last"
_COLUMNS: Final = """
    SELECT table_name, list(column_name || ' ' || data_type ORDER BY column_index)
    FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)
    WHERE database_name = ? GROUP BY ALL ORDER BY ALL
"""


class SealedChecked(NamedTuple):
    """`unread` says which segments could not be opened, and why."""

    rows: int
    unread: list[str]


def check_sealed(live: Path, replayed: Path, folder: Path | None) -> SealedChecked | Fault:
    """Seal `replayed` as `live` is sealed, and compare the segments if their `folder` is at hand.

    A fault has the last position of its segment.
    """
    with closing(open_database(live)) as connection:
        sealed = connection.execute(_SEGMENTS).fetchall()
    rows, unread = 0, []
    with closing(open_database(replayed)) as connection:
        head = head_of(connection).position
        for file, first, last, erased in sealed:
            try:
                expected_first = segments.last_sealed(connection) + 1
                require_equal("projection.segments.first", expected_first, first)
                require_equal("projection.segments.last", min(max(last, first), head), last)
                with TemporaryDirectory(dir=replayed.parent) as scratch:
                    segments.seal(connection, Path(scratch), last)
                    if folder:
                        ours = Path(scratch, segments.sealed_files(connection)[-1])
                        rows += _compare(connection, ours, folder / Path(file).name, erased)
            except MismatchError as error:
                return error.fault_at(WORLD_LOG, min(max(last, 1), head))
            except _UnreadError as error:
                unread.append(f"the sealed history from {first} to {last}: {error}")
    return SealedChecked(rows, unread)


class _UnreadError(Exception):
    """The projector makes a segment that is missing or damaged anew, so that is no fault."""


def _compare(connection: DuckDBPyConnection, ours: Path, original: Path, erased: int) -> int:
    # A copy, since a running projector may replace its file.
    theirs = ours.with_name("live.duckdb")
    try:
        shutil.copyfile(original, theirs)
    except FileNotFoundError:
        raise _UnreadError(f"its file {original.name} is missing") from None
    try:
        if erased < segments.last_erasure(connection):
            # The projector applies an erasure to its segments only when an analyst next asks.
            segments.erase_names(connection, theirs)
        connection.execute(f"ATTACH {literal(ours)} AS ours (READ_ONLY)")
        connection.execute(f"ATTACH {literal(theirs)} AS theirs (READ_ONLY)")
        tables = dict(connection.execute(_COLUMNS, ["ours"]).fetchall())
        found = dict(connection.execute(_COLUMNS, ["theirs"]).fetchall())
        require_equal("projection.sealed", tables, found)
        return sum(
            require_same_rows(connection, f"projection.sealed.{t}", f"ours.{t}", f"theirs.{t}")
            for t in tables
        )
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise MismatchError("projection.sealed", "a segment's tables", shown(str(error))) from None
    except duckdb.IOException:
        raise _UnreadError(f"its file {original.name} is damaged") from None
    finally:
        connection.execute("DETACH DATABASE IF EXISTS ours; DETACH DATABASE IF EXISTS theirs")
