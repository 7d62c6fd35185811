"""Holds a live projection's rows against those that the audited log gives."""

import json
import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

import duckdb

from midgard_contracts.chain import Head
from midgard_contracts.records import WORLD_LOG
from midgard_projections.store.database import head_of, literal, open_database, remove_database
from midgard_services.operations.audit.difference import MismatchError, shown
from midgard_services.operations.audit.report import Fault, RowsChecked

# Holds have logs of their own, so no position of the world's fixes these.
_OF_HOLDS: Final = ("holds", "adventurers", "bounties")
# Its files have random names. `sealed.py` compares the rest of it.
_SEGMENTS: Final = "internal.segments"
# DuckDB spills to disk beyond this.
_MEMORY_LIMIT: Final = "512MB"
_COPY_ATTEMPTS: Final = 5
_TABLES: Final = """
    SELECT schema_name, table_name FROM duckdb_tables()
    WHERE database_name = 'replayed' ORDER BY ALL
"""


def copy_database(original: Path, copy: Path) -> Head | None:
    """Copy a projection that its projector may be writing, and give the head of its rows.

    Between checkpoints DuckDB only appends to the write-ahead log. So if the main file stood still
    meanwhile, the copy is what a crash would have left. None if it never did.
    """
    for _ in range(_COPY_ATTEMPTS):
        remove_database(copy)
        before = _version(original)
        with suppress(FileNotFoundError):
            for path in (original, *_logs_of(original)):
                shutil.copyfile(path, copy.with_name(path.name.replace(original.name, copy.name)))
            if _version(original) == before:
                with closing(open_database(copy)) as connection:
                    return head_of(connection)
    return None


def _version(path: Path) -> tuple[object, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, _logs_of(path)


def _logs_of(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.wal*"))


def check_rows(live: Path, replayed: Path, position: int) -> RowsChecked | Fault:
    """Two projections, or two snapshots of them, of the same position and time."""
    config = {"memory_limit": _MEMORY_LIMIT, "temp_directory": str(replayed.parent / "spill")}
    with closing(duckdb.connect(config={**config})) as connection:
        connection.execute(f"ATTACH {literal(live)} AS live (READ_ONLY)")
        connection.execute(f"ATTACH {literal(replayed)} AS replayed (READ_ONLY)")
        names = connection.execute(_TABLES).fetchall()
        tables = [f"{schema}.{name}" for schema, name in names if name not in _OF_HOLDS]
        tables = [table for table in tables if table != _SEGMENTS]
        rows = 0
        try:
            for table in tables:
                field = f"projection.{table.partition('.')[2]}"
                rows += require_same_rows(connection, field, f"replayed.{table}", f"live.{table}")
        except MismatchError as error:
            return error.fault_at(WORLD_LOG, position)
    return RowsChecked(position, len(tables), rows)


def require_same_rows(
    connection: duckdb.DuckDBPyConnection, field: str, expected: str, found: str
) -> int:
    """Return the number of rows in the two tables, or raise `MismatchError`."""
    missing = _first_lacking(connection, expected, found)
    extra = _first_lacking(connection, found, expected)
    if missing or extra:
        raise MismatchError(field, _shown(missing), _shown(extra))
    rows: int = connection.execute(f"SELECT count(*) FROM {found}").fetchall()[0][0]
    return rows


def _first_lacking(connection: duckdb.DuckDBPyConnection, having: str, other: str) -> str | None:
    rows = f"FROM {having} EXCEPT ALL FROM {other} ORDER BY ALL LIMIT 1"
    found = connection.execute(f"SELECT to_json(lacking) FROM ({rows}) AS lacking").fetchone()
    return found[0] if found else None


def _shown(row: str | None) -> str:
    return shown(row and json.loads(row))
