"""Runs an analyst's own SQL, and gives its rows as text or as JSON values."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final

import duckdb
import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from midgard_projections.database import NO_OUTSIDE_WORLD

# Python has no faithful value for these, at any depth, so DuckDB writes their JSON.
_WRITTEN_BY_DUCKDB: Final = ("JSON", "TIME", "DATE", "INTERVAL", "MAP", "BLOB")
_NUMBERS: Final = frozenset(
    {"float", "double", "decimal", "bignum"}
    | {
        sign + size
        for sign in ("", "u")
        for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
    }
)
_ROWS_PER_FETCH: Final = 2_048

encode_json: Final = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


class QueryError(Exception):
    """The query cannot be run. The message says why."""


class Column(Struct, frozen=True):
    name: str
    type: str
    is_number: bool


class Answer:
    """A query's result. Reading its rows runs the query, and may raise `QueryError`."""

    def __init__(self, connection: DuckDBPyConnection, query: str) -> None:
        check_query(query)
        with _as_query_error():
            relation = connection.sql(_without_semicolons(query))
            if relation is None:
                raise QueryError("That statement gives no rows. Ask with SELECT.")
            self._connection, self._relation = connection, relation
            self.columns = [
                Column(name, str(kind), kind.id in _NUMBERS)
                for name, kind in zip(_distinct(relation.columns), relation.types, strict=True)
            ]

    def texts(self) -> Iterator[tuple[str | None, ...]]:
        """Each value as DuckDB prints it."""
        return self._rows(["CAST({} AS VARCHAR)"] * len(self.columns))

    def values(self) -> Iterator[list[object]]:
        """Each value as `encode_json` takes it."""
        raw = [any(word in column.type for word in _WRITTEN_BY_DUCKDB) for column in self.columns]
        for row in self._rows(["to_json({})" if is_raw else "{}" for is_raw in raw]):
            yield [
                msgspec.Raw(value) if is_raw and value is not None else value
                for is_raw, value in zip(raw, row, strict=True)
            ]

    def _rows(self, forms: list[str]) -> Iterator[tuple[Any, ...]]:
        selected = ", ".join(form.format(f"#{number}") for number, form in enumerate(forms, 1))
        with _as_query_error(), ThreadPoolExecutor(1, "query") as worker:
            # A relation would read all its rows into memory first, where `execute` streams them.
            relation = self._relation.select(selected)
            # DuckDB can be deaf to Ctrl-C on the thread that runs the query, so this one waits.
            try:
                result = worker.submit(self._connection.execute, relation.sql_query()).result()
                while rows := worker.submit(result.fetchmany, _ROWS_PER_FETCH).result():
                    yield from rows
            except KeyboardInterrupt:
                self._connection.interrupt()
                raise


def check_query(query: str) -> None:
    """Find what can be found without a database."""
    try:
        query.encode()
    except UnicodeError:
        raise QueryError("The query is not UTF-8 text.") from None
    with _as_query_error(), duckdb.connect(config={**NO_OUTSIDE_WORLD, "threads": 1}) as parser:
        count = len(parser.extract_statements(query))
    if count != 1:
        raise QueryError(f"Give one SQL statement, not {count}.")


def _without_semicolons(query: str) -> str:
    """The statement becomes a subquery, where they may not stand."""
    text = bytearray(query.encode())
    for start, _ in duckdb.tokenize(query):
        if text[start : start + 1] == b";":
            text[start] = ord(" ")
    return text.decode()


@contextmanager
def _as_query_error() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise QueryError(str(error)) from None


def _distinct(names: list[str]) -> list[str]:
    """A JSON object can hold a name only once, so a second `name` becomes `name_1`."""
    distinct: list[str] = []
    for name in names:
        candidate, number = name, 0
        while candidate in distinct or (number and candidate in names):
            number += 1
            candidate = f"{name}_{number}"
        distinct.append(candidate)
    return distinct
