"""Writes a projection's changes, and the position that they reach, in one transaction."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Final

import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.chain import Head
from midgard_projections.store.database import head_of, open_database, script, transaction
from midgard_projections.store.projection import Changes, Projection
from midgard_projections.store.rows import KEY_OF, Terrain

_COLUMNS: Final = """
    SELECT table_name, json_group_object(column_name, data_type)
    FROM (
        FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)
        WHERE database_name = current_database() AND schema_name = 'internal'
        ORDER BY column_index
    )
    GROUP BY table_name
"""
_MOVE_HEAD: Final = "UPDATE internal.head SET epoch = ?, position = ?, hash = ?, at_ms = ?"


class Writer:
    """For one thread at a time. A row of a table in `keys` replaces the one with its key."""

    def __init__(self, connection: DuckDBPyConnection, keys: Mapping[str, str] = KEY_OF) -> None:
        self._connection = connection
        self._keys = keys
        self._prepared: set[str] = set()
        self._statements = {
            table: _statement(table, msgspec.json.decode(columns), keys.get(table))
            for table, columns in connection.execute(_COLUMNS).fetchall()
        }

    def append(self, table: str, batch: bytes) -> None:
        """Write a JSON array of rows. Fields for which the table has no column are left out."""
        execute = self._connection.execute
        if table in self._keys:
            execute(self._statements[table], [batch.decode()])
            return
        # Planning costs more than a commit's rows do. A MERGE cannot be prepared, and EXECUTE
        # takes no parameter, but it does take a variable.
        if table not in self._prepared:
            execute(f"PREPARE append_{table} AS {self._statements[table]}")
            self._prepared.add(table)
        execute("SET VARIABLE batch = ?", [batch.decode()])
        execute(f"EXECUTE append_{table}(getvariable('batch'))")

    def write(self, changes: Changes) -> None:
        execute = self._connection.execute
        with transaction(self._connection):
            if changes.terrain:
                execute(script("terrain"), [_terrain_json(changes.terrain)])
            for table, batch in changes.batches:
                self.append(table, batch)
            head = changes.head
            execute(_MOVE_HEAD, [changes.epoch, head.position, head.hash, changes.at_ms])


def project(lines: Iterable[bytes], path: Path) -> Head:
    """Project a whole log into a new database at `path`."""
    with closing(open_database(path)) as connection:
        projection, writer = Projection(), Writer(connection)
        for line in lines:
            projection.fold((line,))
            if projection.is_full:
                writer.write(projection.take())
        if projection.backlog:
            writer.write(projection.take())
        return head_of(connection)


def _statement(table: str, types: dict[str, str], key: str | None) -> str:
    """The one statement that writes a JSON array of rows to a table."""
    shape = msgspec.json.encode([types | {"gone": "BOOLEAN"} if key else types]).decode()
    batch = f"SELECT item.* FROM (SELECT unnest(from_json($1::VARCHAR, '{shape}')) AS item)"
    if key is None:
        return f"INSERT INTO internal.{table} BY NAME {batch}"
    updates = ", ".join(f"{column} = batch.{column}" for column in types if column != key)
    values = ", ".join(f"batch.{column}" for column in types)
    return f"""
        MERGE INTO internal.{table} USING ({batch}) AS batch USING ({key})
        WHEN MATCHED AND batch.gone THEN DELETE
        WHEN MATCHED THEN UPDATE SET {updates}
        WHEN NOT MATCHED AND batch.gone IS NULL THEN INSERT ({", ".join(types)}) VALUES ({values})
    """


def _terrain_json(terrain: Terrain) -> str:
    zones = [{"name": name, "up_to": zone.up_to} for name, zone in terrain.rules.zones.items()]
    layout = {"radius": terrain.rules.radius, "zones": zones, "reserved": terrain.reserved}
    return msgspec.json.encode(layout).decode()
