"""`midgard sql`: one query on a world, in the sandbox."""

import csv
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import msgspec
import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from midgard_contracts.analysis import MAX_ROWS, MAX_TIMEOUT_S, Column, Limits, RunSql, SqlQuery
from midgard_contracts.decoding import suggest
from midgard_contracts.views import View
from midgard_contracts.wire import MAX_BODY_BYTES
from midgard_projections.cookbook import recipes
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.projection import consult, describe
from midgard_services.operations.sources.source import Source

MAX_TABLE_ROWS: Final = 10_000

_NUMBER_TYPE: Final = re.compile(
    r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|BIGNUM|DECIMAL[(\d,)]+"
)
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


class Answer(View, frozen=True):
    """An `SqlAnswer` whose values keep every digit."""

    columns: list[Column]
    rows: list[msgspec.Raw]

    def texts(self) -> list[list[str | None]]:
        return [msgspec.json.decode(row) for row in self.rows]

    def numbers(self) -> list[bool]:
        return [bool(_NUMBER_TYPE.fullmatch(column.type)) for column in self.columns]


def sql(
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="One DuckDB statement.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the query from a file; - is stdin.")
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run a query from the cookbook.")
    ] = None,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    form: Annotated[
        Format, typer.Option("--format", envvar="MIDGARD_FORMAT", help="How to print the rows.")
    ] = Format.TABLE,
    timeout: Annotated[
        int,
        typer.Option(
            envvar="MIDGARD_TIMEOUT", min=1, max=MAX_TIMEOUT_S, help="The query's most seconds."
        ),
    ] = 60,
) -> None:
    """Query a world's present and its history. SHOW TABLES lists the views."""
    text = _query_text(query, file, recipe)
    limits = Limits(timeout_s=timeout, rows=MAX_ROWS, answer_mib=48)

    def request(position: int) -> RunSql:
        return RunSql(SqlQuery(text, position), limits, as_text=form != Format.JSON)

    source = Source.choose(log, data, nats, world)
    body = consult(source, lambda analyst, position: analyst.run_sql(request(position)))
    print_answer(msgspec.json.decode(body, type=Answer), form)


def print_answer(answer: Answer, form: Format) -> None:
    """The rows on stdout, and their position on stderr."""
    {Format.TABLE: _print_table, Format.JSON: _print_json, Format.CSV: _print_csv}[form](answer)
    sys.stdout.flush()
    print(f"As of {describe(answer)}.", file=sys.stderr)


def _query_text(query: str | None, file: Path | None, recipe: str | None) -> str:
    if [query, file, recipe].count(None) != 2:
        raise ToolError("Give one of QUERY, --file FILE and --recipe NAME.")
    if recipe is not None:
        queries = {each.name: each.query for each in recipes()}
        if recipe not in queries:
            raise ToolError(f"There is no recipe {recipe!r}. {suggest(recipe, list(queries))}")
        return queries[recipe]
    try:
        if file is None:
            content = (query or "").encode()
        else:
            with sys.stdin.buffer if file == Path("-") else file.open("rb") as opened:
                content = opened.read(MAX_BODY_BYTES + 1)
        if len(content) > MAX_BODY_BYTES:
            raise ToolError(f"The query is over {MAX_BODY_BYTES} bytes.")
        return content.decode("utf-8-sig")
    except UnicodeError:
        raise ToolError("The query is not UTF-8 text.") from None


def _print_json(answer: Answer) -> None:
    names = [column.name for column in answer.columns]
    values_of = msgspec.json.Decoder(list[msgspec.Raw]).decode
    before = "["
    for row in answer.rows:
        text = msgspec.json.encode(dict(zip(names, values_of(row), strict=True))).decode()
        sys.stdout.write(before + text.translate(_AS_JSON))
        before = ",\n "
    sys.stdout.write("[]\n" if before == "[" else "]\n")


def _print_csv(answer: Answer) -> None:
    escapes = _AS_TEXT if sys.stdout.isatty() else {}

    def cell(text: str | None, is_number: bool = False) -> str | None:
        if text is None or is_number:
            return text
        return ("'" + text if text.startswith(_FORMULA_STARTS) else text).translate(escapes)

    numbers = answer.numbers()
    writer = csv.writer(sys.stdout)
    writer.writerow(cell(column.name) for column in answer.columns)
    writer.writerows(map(cell, row, numbers) for row in answer.texts())


def _print_table(answer: Answer) -> None:
    if len(answer.rows) > MAX_TABLE_ROWS:
        raise ToolError(
            f"A table shows at most {MAX_TABLE_ROWS} rows, and there are more."
            " Add a LIMIT, or use --format csv or json."
        )
    table = Table()
    for column, is_number in zip(answer.columns, answer.numbers(), strict=True):
        header = _plain(column.name)
        table.add_column(header, justify="right" if is_number else "left", overflow="fold")
    for row in answer.texts():
        table.add_row(*(Text("NULL", "dim") if text is None else _plain(text) for text in row))
    Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)


def _plain(text: str) -> Text:
    return Text(text.translate(_AS_TEXT))
