"""Runs an analyst's statement, and gives its rows as JSON."""

from collections.abc import Iterator
from typing import Any, Final

import duckdb
import msgspec
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from midgard_contracts.analysis import Column, Limits
from midgard_contracts.errors import ProblemError

MIB: Final = 1_024 * 1_024

# Python has no faithful value for these, at any depth, so DuckDB writes their JSON.
_WRITTEN_BY_DUCKDB: Final = ("JSON", "TIME", "DATE", "INTERVAL", "MAP", "BLOB")
# A PIVOT is parsed into several statements, which only read.
_READING: Final = ("SELECT", "EXPLAIN", "MULTI")
_ROWS_PER_FETCH: Final = 2_048

encode_json: Final = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


def run_statement(
    connection: DuckDBPyConnection, query: str, limits: Limits, as_text: bool
) -> tuple[list[Column], msgspec.Raw]:
    """Its columns, and all its rows as an array of arrays."""
    relation = _relation(connection, query)
    names = _distinct(relation.columns)
    columns = [Column(name, str(kind)) for name, kind in zip(names, relation.types, strict=True)]
    if as_text:
        batches = _batches(connection, relation, ["CAST({} AS VARCHAR)"] * len(columns))
    else:
        batches = _values(connection, relation, columns)
    parts: list[bytes] = []
    count = size = 0
    for rows in batches:
        parts.append(encode_json(rows)[1:-1])
        count, size = count + len(rows), size + len(parts[-1])
        if count > limits.rows or size > limits.answer_mib * MIB:
            most = f"{limits.rows:,} rows" if count > limits.rows else f"{limits.answer_mib} MiB"
            raise ProblemError(
                "answer_too_large",
                f"An answer may have {most}, and this has more. Add a LIMIT, or take a snapshot.",
            )
    return columns, msgspec.Raw(b"[%b]" % b",".join(parts))


def _relation(connection: DuckDBPyConnection, query: str) -> DuckDBPyRelation:
    statements = connection.extract_statements(query)
    if len(statements) != 1:
        raise ProblemError("invalid_query", f"Give one SQL statement, not {len(statements)}.")
    # This is for a clear message. It is the sandbox that stops a write.
    if statements[0].type.name not in _READING or (
        (relation := connection.sql(_without_semicolons(query))) is None
    ):
        raise ProblemError("invalid_query", "The data is read-only. Ask with SELECT.")
    return relation


def _values(
    connection: DuckDBPyConnection, relation: DuckDBPyRelation, columns: list[Column]
) -> Iterator[list[Any]]:
    raw = [any(word in column.type for word in _WRITTEN_BY_DUCKDB) for column in columns]
    for rows in _batches(connection, relation, ["to_json({})" if each else "{}" for each in raw]):
        yield [_with_raw(row, raw) for row in rows] if any(raw) else rows


def _with_raw(row: tuple[Any, ...], raw: list[bool]) -> list[object]:
    return [
        msgspec.Raw(value) if is_raw and value is not None else value
        for is_raw, value in zip(raw, row, strict=True)
    ]


def _batches(
    connection: DuckDBPyConnection, relation: DuckDBPyRelation, forms: list[str]
) -> Iterator[list[Any]]:
    selected = ", ".join(form.format(f"#{number}") for number, form in enumerate(forms, 1))
    # A relation would read all its rows into memory first, where `execute` streams them.
    result = connection.execute(relation.select(selected).sql_query())
    while rows := result.fetchmany(_ROWS_PER_FETCH):
        yield rows


def _without_semicolons(query: str) -> str:
    """The statement becomes a subquery, where they may not stand."""
    text = bytearray(query.encode())
    for start, _ in duckdb.tokenize(query):
        if text[start : start + 1] == b";":
            text[start] = ord(" ")
    return text.decode()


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
