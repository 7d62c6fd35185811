"""Markdown tables."""

from collections.abc import Iterable

Row = Iterable[str | int]


def table(header: str, rows: Iterable[Row]) -> str:
    """`header` has the titles of the columns, with a comma and a space between them."""
    titles = header.split(", ")
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)


def _cell(value: str | int) -> str:
    return f"{value:,}" if isinstance(value, int) else value
