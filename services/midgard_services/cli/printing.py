"""Prints answers so that users' text stays text, and a long list takes no memory."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Annotated, Final

import msgspec
import typer

JsonOption = Annotated[
    bool, typer.Option("--json", envvar="MIDGARD_JSON", help="Print the result as one JSON object.")
]

# Controls, line separators, and the marks that turn text round.
_ACTIVE: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """One line that a terminal only shows. In JSON it keeps its value."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        _write(inert(line) + "\n")


def print_answer(answer: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        print_lines(lines)


def print_json(answer: object, **lists: "Spool") -> None:
    """One object, with each spool as a list under its name."""
    _write(_json(answer).removesuffix("}"))
    for name, spool in lists.items():
        _write(f',"{name}":[')
        for number, item in enumerate(spool):
            _write(f",{item}" if number else item)
        _write("]")
    _write("}\n")


class Spool:
    """Lines that wait in a private file, so that nothing is printed if the reading fails."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.items = 0

    def add_json(self, item: object) -> None:
        self.add_lines([_json(item)])

    def add_lines(self, lines: Iterable[str]) -> None:
        self._file.writelines(f"{inert(line)}\n".encode() for line in lines)
        self.items += 1

    def __iter__(self) -> Iterator[str]:
        self._file.seek(0)
        return (line[:-1].decode() for line in self._file)


@contextmanager
def spooling() -> Iterator[Spool]:
    with TemporaryFile(prefix="midgard-") as file:
        yield Spool(file)


def _json(value: object) -> str:
    return inert(msgspec.json.encode(value).decode())


def _write(text: str) -> None:
    try:
        sys.stdout.write(text)
    except UnicodeEncodeError:
        # As JSON would escape them, for an output that lacks some name's letters.
        sys.stdout.write("".join(c if c.isascii() else json.dumps(c)[1:-1] for c in text))
