"""What a sandbox is asked to do, and how its process says what came of it."""

from enum import IntEnum

from msgspec import Struct

from midgard_contracts.analysis import Limits, RunSql, SnapshotFormat
from midgard_projections.analysis.edition import Edition


class WriteSnapshot(Struct, frozen=True, tag_field="type", tag="write_snapshot"):
    format: SnapshotFormat
    path: str
    limits: Limits
    after: int = 0


class Job(Struct, frozen=True):
    folder: str
    edition: Edition
    task: RunSql | WriteSnapshot


class Exit(IntEnum):
    """On stdout is the answer, a problem, nothing, or DuckDB's word on the edition's files."""

    DONE = 0
    REFUSED = 10
    OUT_OF_MEMORY = 11
    DAMAGED = 12
