"""An edition: a world at one position, in DuckDB files that never change.

No other process can open the projector's own file, so analysts read copies. History lies in
segments that editions share. Only the present state, with the views, is written for each.
"""

from pathlib import Path
from typing import Final

import duckdb
from duckdb import DuckDBPyConnection
from msgspec import Struct

from midgard_projections.store.database import NO_EXTENSIONS, literal

# Most of these files are small, and each of their tables takes whole blocks.
SMALL_BLOCKS: Final = "BLOCK_SIZE 16384"


class Segment(Struct, frozen=True):
    """The history of the records from `first` to `last`."""

    file: str
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    @property
    def alias(self) -> str:
        return f"history_{self.first}"


class Edition(Struct, frozen=True):
    """`erased` is the position of the latest erasure of a name, which its segments reflect."""

    epoch: int
    position: int
    as_of_ms: int
    erased: int
    file: str
    segments: tuple[Segment, ...]

    @property
    def files(self) -> set[str]:
        return {self.file, *(segment.file for segment in self.segments)}


def open_edition(folder: Path, edition: Edition) -> DuckDBPyConnection:
    """To read, on one thread."""
    connection = connect_in_memory()
    attach_segments(connection, folder, edition)
    connection.execute(f"ATTACH {literal(folder / edition.file)} AS midgard (READ_ONLY)")
    connection.execute("USE midgard; DETACH memory")
    return connection


def connect_in_memory() -> DuckDBPyConnection:
    return duckdb.connect(
        config={
            **NO_EXTENSIONS,
            "threads": 1,
            "temp_directory": "",
            "python_enable_replacements": False,
        }
    )


def attach_segments(connection: DuckDBPyConnection, folder: Path, edition: Edition) -> None:
    for segment in edition.segments:
        path = literal(folder / segment.file)
        connection.execute(f"ATTACH {path} AS {segment.alias} (READ_ONLY)")
