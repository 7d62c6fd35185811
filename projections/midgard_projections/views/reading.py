"""Reads rows from DuckDB together with the position that they reflect, in one transaction."""

from typing import Any, Final

from duckdb import DuckDBPyConnection

from midgard_projections.store.database import STAMP, transaction

# A view's epoch, position and `as_of_ms`.
Stamp = tuple[int, int, int]

_POSITION_AT: Final = "SELECT max(position) FROM internal.times WHERE at_ms <= ?"


def read(
    connection: DuckDBPyConnection, statement: str, *parameters: object, at_ms: int | None = None
) -> tuple[Stamp, list[tuple[Any, ...]]]:
    """A view's epoch, position and time, which are the past's for a past `at_ms`, and its rows."""
    with transaction(connection):
        [(epoch, position, as_of_ms)] = connection.execute(STAMP).fetchall()
        if at_ms is not None and at_ms < as_of_ms:
            [(position,)], as_of_ms = connection.execute(_POSITION_AT, [at_ms]).fetchall(), at_ms
        return (epoch, position, as_of_ms), connection.execute(statement, parameters).fetchall()
