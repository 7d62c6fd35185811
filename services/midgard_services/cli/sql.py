"""`midgard sql`: one query on a world's projection."""

import csv
import sys
from collections.abc import Iterable
from contextlib import closing
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Final

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from midgard_projections.analysis import Answer, QueryError, check_query, encode_json
from midgard_projections.database import open_read_only
from midgard_projections.writer import project
from midgard_services.cli.source import (
    DataOption,
    LogOption,
    NatsOption,
    Source,
    WorldOption,
    read_lines,
)

MAX_TABLE_ROWS: Final = 10_000

_FORMULA_STARTS: Final = ("=", "+", "-", "@", "\t", "\r", "\n")
_CONTROLS: Final = (*range(0x20), *range(0x7F, 0xA0))
_AS_TEXT: Final = {code: f"\\x{code:02x}" for code in _CONTROLS}
_AS_TEXT_IN_LINES: Final = _AS_TEXT | {ord("\n"): "\n"}
# JSON escapes only the lower controls by itself, and a terminal obeys the upper ones too.
_AS_JSON: Final = {code: f"\\u{code:04x}" for code in _CONTROLS if code >= 0x7F}
_UNBOUNDED_WIDTH: Final = 1_000_000


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="One DuckDB statement.")],
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    form: Annotated[
        Format, typer.Option("--format", envvar="MIDGARD_FORMAT", help="How to print the rows.")
    ] = Format.TABLE,
) -> None:
    """Query a world's cells, players, villages, battles and events."""
    with closing(read_lines(Source.choose(log, data, nats, world))) as lines:
        print_answer(lines, query, form)


def print_answer(lines: Iterable[bytes], query: str, form: Format) -> None:
    """Project a log into a private, temporary database, and print what the query gives."""
    check_query(query)
    with TemporaryDirectory(prefix="midgard-sql-") as folder:
        path = Path(folder) / "projection.duckdb"
        project(lines, path)
        with closing(open_read_only(path)) as connection:
            printers = {
                Format.TABLE: _print_table,
                Format.JSON: _print_json,
                Format.CSV: _print_csv,
            }
            printers[form](Answer(connection, query))


def _print_json(answer: Answer) -> None:
    names = [column.name for column in answer.columns]
    before = "["
    for row in answer.values():
        text = encode_json(dict(zip(names, row, strict=True))).decode()
        sys.stdout.write(before + text.translate(_AS_JSON))
        before = ",\n "
    sys.stdout.write("[]\n" if before == "[" else "]\n")


def _print_csv(answer: Answer) -> None:
    escapes = _AS_TEXT if sys.stdout.isatty() else {}

    def cell(text: str | None, is_number: bool = False) -> str | None:
        if text is None or is_number:
            return text
        return ("'" + text if text.startswith(_FORMULA_STARTS) else text).translate(escapes)

    numbers = [column.is_number for column in answer.columns]
    rows = (map(cell, row, numbers) for row in answer.texts())
    # A query that fails at once then prints nothing, not even the header.
    first = list(islice(rows, 1))
    writer = csv.writer(sys.stdout)
    writer.writerow(cell(column.name) for column in answer.columns)
    writer.writerows(chain(first, rows))


def _print_table(answer: Answer) -> None:
    rows = list(islice(answer.texts(), MAX_TABLE_ROWS + 1))
    if len(rows) > MAX_TABLE_ROWS:
        raise QueryError(
            f"A table shows at most {MAX_TABLE_ROWS} rows, and there are more."
            " Add a LIMIT, or use --format csv or json."
        )
    table = Table()
    for column in answer.columns:
        header = _plain(column.name)
        table.add_column(header, justify="right" if column.is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text("NULL", "dim") if text is None else _plain(text) for text in row))
    Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)


def _plain(text: str) -> Text:
    return Text(text.translate(_AS_TEXT))
