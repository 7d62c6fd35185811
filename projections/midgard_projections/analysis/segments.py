"""Moves stretches of history out of the projection, into files whose records are split into tables.

A full segment is *sealed*: its records leave the projection, so history is stored once. The records
since the last sealed one are copied into small segments whenever an analyst asks.
"""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from midgard_projections.analysis.edition import SMALL_BLOCKS, Segment
from midgard_projections.store.database import WITH_ZSTD, literal, script, transaction
from midgard_projections.views.mentions import ID_PATTERN

# These bound what the first query must copy, however long the history.
SEALED_RECORDS: Final = 50_000
SEALED_BYTES: Final = 64 * 1024 * 1024

# In a smaller block, DuckDB leaves numbers uncompressed, and the file grows by a half.
_SEALED_BLOCKS: Final = "BLOCK_SIZE 65536"
_SEALED: Final = "SELECT file, first, last, erased FROM internal.segments ORDER BY first"
_LAST_ERASURE: Final = "SELECT coalesce(max(position), 0) FROM internal.erasures"


def plan_segments(have: Sequence[Segment], first: int, position: int) -> list[Segment]:
    """The segments from `first` to `position`: most of those there are, and a new one to write.

    The new one swallows those before it that are not twice its size, so there are never many.
    """
    segments = list(have)
    first = segments[-1].last + 1 if segments else first
    if first > position:
        return segments
    while segments and segments[-1].size < 2 * (position - first + 1):
        first = segments.pop().first
    return [*segments, _new_segment(first, position)]


def write_segment(
    projection: DuckDBPyConnection, folder: Path, segment: Segment, blocks: str = SMALL_BLOCKS
) -> None:
    _set(projection, first=segment.first, last=segment.last)
    with _attached(projection, folder / segment.file, blocks, WITH_ZSTD):
        projection.execute(script("segment"))
        if last_erasure(projection) > segment.first:
            projection.execute(script("erasure"))


def seal(projection: DuckDBPyConnection, folder: Path, last: int) -> None:
    """The file comes first, so a crash between the two steps leaves only an unused file."""
    with transaction(projection):
        first, erased = last_sealed(projection) + 1, last_erasure(projection)
    segment = _new_segment(first, last)
    write_segment(projection, folder, segment, _SEALED_BLOCKS)
    _set(projection, file=segment.file, erased=erased, id_pattern=ID_PATTERN)
    with transaction(projection):
        projection.execute(script("seal"))


def sealed_files(projection: DuckDBPyConnection) -> list[str]:
    return [file for file, *_ in projection.execute(_SEALED).fetchall()]


def sealed_segments(projection: DuckDBPyConnection, folder: Path, erased: int) -> list[Segment]:
    """One that an erasure has outdated is replaced by a copy, since a query may be reading it."""
    segments = []
    for file, first, last, reflected in projection.execute(_SEALED).fetchall():
        segment = Segment(file, first, last)
        if reflected < erased:
            segment = replace(segment, file=_new_segment(first, last).file)
            shutil.copyfile(folder / file, folder / segment.file)
            erase_names(projection, folder / segment.file)
            update = "UPDATE internal.segments SET file = ?, erased = ? WHERE first = ?"
            projection.execute(update, [segment.file, erased, first])
        segments.append(segment)
    return segments


def erase_names(projection: DuckDBPyConnection, path: Path) -> None:
    """Apply the projection's erasures to a segment's file."""
    with _attached(projection, path):
        projection.execute(script("erasure"))


def last_sealed(projection: DuckDBPyConnection) -> int:
    [(position,)] = projection.execute("SELECT max(last) FROM internal.segments").fetchall()
    return position or 0


def last_erasure(projection: DuckDBPyConnection) -> int:
    position: int = projection.execute(_LAST_ERASURE).fetchall()[0][0]
    return position


def _new_segment(first: int, last: int) -> Segment:
    return Segment(f"history-{first}-{secrets.token_hex(4)}.duckdb", first, last)


def _set(projection: DuckDBPyConnection, **variables: object) -> None:
    for name, value in variables.items():
        projection.execute(f"SET VARIABLE {name} = ?", [value])


@contextmanager
def _attached(projection: DuckDBPyConnection, path: Path, *options: str) -> Iterator[None]:
    projection.execute("DETACH DATABASE IF EXISTS segment")
    projection.execute(f"ATTACH {literal(path)} AS segment ({', '.join(('READ_WRITE', *options))})")
    with transaction(projection):
        yield
    projection.execute("DETACH segment")
