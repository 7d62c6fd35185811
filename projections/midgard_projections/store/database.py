"""The DuckDB file: opening it, telling what is wrong with it, and throwing it away."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib import resources
from pathlib import Path
from typing import Final

import duckdb
from duckdb import DuckDBPyConnection

from midgard_contracts.chain import EMPTY, Head

# Raise this when rows come to mean something else. A change to these scripts is noticed unaided.
_ROWS_REVISION: Final = 2
_SCRIPTS: Final = ("tables", "time_travel", "terrain", "segment", "erasure", "seal")
_TABLES: Final = """
    SELECT table_name FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name = 'internal'
"""
# A checkpoint holds up commits while it compresses each table's last group of rows anew.
_ROW_GROUP: Final = 8_192
# DuckDB spills to disk beyond this.
_MEMORY_LIMIT: Final = "512MiB"
_USE: Final = "USE projection"

# Older storage formats cannot compress text with Zstandard.
WITH_ZSTD: Final = "STORAGE_VERSION 'v1.4.0'"

STAMP: Final = "SELECT epoch, position, at_ms FROM internal.head"
NO_EXTENSIONS: Final = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


class DatabaseLockedError(Exception):
    """Another process has the file open."""


class DatabaseUnfitError(Exception):
    """The file is damaged or has another schema. It is only a cache, so make it again."""


def script(name: str) -> str:
    return (resources.files("midgard_projections") / "sql" / f"{name}.sql").read_text("utf-8")


def time_travel(guard: str = "true") -> str:
    """The macros that read the past. `guard` is a condition that each of them checks first."""
    return script("time_travel").replace("{moment}", moment_clause(guard))


def moment_clause(guard: str) -> str:
    """A macro is expanded in its caller's scope, so its argument is read where no table is."""
    return (
        "midgard_moment AS MATERIALIZED ("
        f"SELECT midgard_ms FROM (SELECT main.ms_at(ms) AS midgard_ms) WHERE {guard})"
    )


def literal(text: str | Path) -> str:
    """For the statements that take no parameters."""
    return "'{}'".format(str(text).replace("'", "''"))


def is_damage(error: BaseException) -> bool:
    return isinstance(error, duckdb.Error) and "Corrupt database file" in str(error)


def open_database(path: Path) -> DuckDBPyConnection:
    """Open the file to write it, or make it with empty tables."""
    is_new = not path.exists()
    # Commits and views are small: worker threads would cost more than they save.
    connection = duckdb.connect(
        config={
            **NO_EXTENSIONS,
            "threads": 1,
            "memory_limit": _MEMORY_LIMIT,
            "temp_directory": f"{path}.tmp",
        }
    )
    try:
        connection.execute(
            f"ATTACH {literal(path)} AS projection (ROW_GROUP_SIZE {_ROW_GROUP}, {WITH_ZSTD})"
        )
        connection.execute(_USE)
    except (duckdb.Error, UnicodeError) as error:
        connection.close()
        if "Could not set lock" in str(error):
            raise DatabaseLockedError(str(error)) from None
        if is_new:
            raise
        raise DatabaseUnfitError(f"it cannot be opened: {error}") from None
    try:
        if is_new:
            path.chmod(0o600)
            _create_schema(connection)
        else:
            _check_schema(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def cursor_of(connection: DuckDBPyConnection) -> DuckDBPyConnection:
    """Another connection to an open database, for another thread."""
    return connection.cursor().execute(_USE)


def head_of(connection: DuckDBPyConnection) -> Head:
    [(position, digits)] = connection.execute("SELECT position, hash FROM internal.head").fetchall()
    return Head(position, digits)


def copy_tables(connection: DuckDBPyConnection, path: Path) -> tuple[int, int, int]:
    """Write every table to a new file, as of one epoch, position and time, which this gives."""
    connection.execute("DETACH DATABASE IF EXISTS duplicate")
    connection.execute(f"ATTACH {literal(path)} AS duplicate ({WITH_ZSTD})")
    with transaction(connection):
        connection.execute("CREATE SCHEMA duplicate.internal")
        for (table,) in connection.execute(_TABLES).fetchall():
            connection.execute(f"CREATE TABLE duplicate.internal.{table} AS FROM internal.{table}")
        [(epoch, position, at_ms)] = connection.execute(STAMP).fetchall()
    connection.execute("DETACH duplicate")
    return epoch, position, at_ms


def remove_database(path: Path) -> None:
    """Delete a file that this process has closed, unless another has it open."""
    with suppress(FileNotFoundError), path.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise DatabaseLockedError(f"another process has {path} open") from None
        # The write-ahead logs go first, so that none can outlive its database.
        for log in path.parent.glob(f"{path.name}.wal*"):
            log.unlink()
        path.unlink()


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    """Blocks are checked only as they are read, so any transaction may come upon damage."""
    try:
        connection.begin()
        yield
        connection.commit()
    except BaseException as error:
        with suppress(duckdb.Error):
            connection.rollback()
        if is_damage(error):
            raise DatabaseUnfitError(f"it is damaged: {error}") from None
        raise


@cache
def schema_digest() -> str:
    return sha256("\n".join([str(_ROWS_REVISION), *map(script, _SCRIPTS)]).encode()).hexdigest()


def _create_schema(connection: DuckDBPyConnection) -> None:
    with transaction(connection):
        connection.execute(script("tables"))
        connection.execute(time_travel())
        connection.execute(
            "INSERT INTO internal.head VALUES (?, 0, ?, ?, 0)",
            [schema_digest(), EMPTY.position, EMPTY.hash],
        )


def _check_schema(connection: DuckDBPyConnection) -> None:
    try:
        found = connection.execute("SELECT schema_digest FROM internal.head").fetchall()
    except duckdb.Error as error:
        raise DatabaseUnfitError(f"its position cannot be read: {error}") from None
    if found != [(schema_digest(),)]:
        raise DatabaseUnfitError("another release made it")
