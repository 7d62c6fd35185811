"""Copies stretches of history out of the projection, and splits their records into tables."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from duckdb import DuckDBPyConnection

from midgard_projections.analysis.edition import SMALL_BLOCKS, Segment
from midgard_projections.store.database import literal, script, transaction

# This bounds what an edition may have to copy again, however long the history.
MAX_SEGMENT_RECORDS: Final = 200_000
_SMALL_SEGMENT_RECORDS: Final = 20_000


def plan_segments(have: Sequence[Segment], position: int) -> list[Segment]:
    """The segments up to `position`: most of those there are, and then new ones to write.

    The last swallows those before it that are not twice its size, so there are never many.
    """
    segments = list(have)
    first = segments[-1].last + 1 if segments else 1
    if first > position:
        return segments
    while segments:
        before, size = segments[-1], position - first + 1
        if before.size >= 2 * size or before.size + size > MAX_SEGMENT_RECORDS:
            break
        first = segments.pop().first
    for start in range(first, position + 1, MAX_SEGMENT_RECORDS):
        last = min(position, start + MAX_SEGMENT_RECORDS - 1)
        segments.append(Segment(f"history-{start}-{secrets.token_hex(4)}.duckdb", start, last))
    return segments


def write_segment(projection: DuckDBPyConnection, folder: Path, segment: Segment) -> None:
    options = f"({SMALL_BLOCKS})" if segment.size < _SMALL_SEGMENT_RECORDS else ""
    projection.execute("DETACH DATABASE IF EXISTS segment")
    projection.execute(f"ATTACH {literal(folder / segment.file)} AS segment {options}")
    projection.execute(f"SET VARIABLE first = {segment.first}; SET VARIABLE last = {segment.last}")
    with transaction(projection):
        projection.execute(script("segment"))
    projection.execute("DETACH segment")


def last_erasure(projection: DuckDBPyConnection) -> int:
    with transaction(projection):
        [(position,)] = projection.execute("SELECT max(position) FROM internal.erasures").fetchall()
    return position or 0
