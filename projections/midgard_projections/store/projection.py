"""Folds a log's lines into the state, and gathers the rows that they change. It does no I/O."""

from collections.abc import Iterable
from typing import Final

import msgspec
from msgspec import Struct

from midgard_contracts.chain import EMPTY, ChainReader, Head
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_contracts.visibility import PUBLIC, REPORTED, reports_of, sees_march
from midgard_projections.store import rows
from midgard_projections.store.versions import Versions

# Whoever feeds a projection takes its changes at this backlog, which bounds a transaction.
FULL_BACKLOG: Final = 16_384
# DuckDB unnests a long JSON array at a higher cost for each row.
_ROWS_PER_BATCH: Final = 8_192

_encode: Final = msgspec.json.Encoder().encode


class Changes(Struct, frozen=True):
    """One transaction: JSON arrays of rows, each with its table's name, up to `head`.

    It shares nothing that the fold will change, so another thread may write it.
    """

    head: Head
    epoch: int
    at_ms: int
    batches: list[tuple[str, bytes]]
    terrain: rows.Terrain | None


class Projection:
    """Goes on from `world`, or from nothing. The rows up to position `written` exist already."""

    def __init__(self, world: World | None = None, written: int = 0) -> None:
        self._world = world
        self._reader = ChainReader(Record, world.head if world else EMPTY)
        self._taken = written
        self._versions: Versions | None = None
        self._records: list[msgspec.Raw] = []
        self._reports: list[rows.ReportRow] = []
        self.public_marches: set[int] = set()
        if world:
            for march in world.marches.values():
                self._note_march(world, march)

    @property
    def world(self) -> World:
        if self._world is None:
            raise LookupError("no record has been folded yet")
        return self._world

    @property
    def position(self) -> int:
        return self._world.position if self._world else 0

    @property
    def backlog(self) -> int:
        """How many records have been folded since the changes were last taken."""
        return len(self._records)

    def fold(self, lines: Iterable[bytes]) -> None:
        """Verify and apply stored lines. Raises `ChainError` at one that does not follow."""
        for record in map(self._reader.read, lines):
            if self._versions is None and record.position > self._taken:
                self._versions = Versions(self._world)
            world = self._world = fold(self._world, record)
            for entity in world.touched:
                if type(entity) is March:
                    self._note_march(world, entity)
            if self._versions:
                self._versions.note(world)
                self._note_history(record)

    def take(self) -> Changes:
        """Hand over the backlog, which must not be empty."""
        assert self._versions
        world = self.world
        tables = {**self._versions.take(), "records": self._records, "reports": self._reports}
        batches = [
            (name, _encode(table[start : start + _ROWS_PER_BATCH]))
            for name, table in tables.items()
            for start in range(0, len(table), _ROWS_PER_BATCH)
        ]
        terrain = None if self._taken else rows.terrain_of(world)
        self._records, self._reports, self._taken = [], [], world.position
        return Changes(world.head, world.epoch, world.now_ms, batches, terrain)

    def _note_march(self, world: World, march: March) -> None:
        if march.id in world.marches and sees_march(world, PUBLIC, march):
            self.public_marches.add(march.id)
        else:
            self.public_marches.discard(march.id)

    def _note_history(self, record: Record) -> None:
        # Encoded one by one, since a whole backlog at once would hold up the views.
        self._records.append(msgspec.Raw(_encode(rows.record_row(record))))
        for index, event in enumerate(record.events):
            if type(event) in REPORTED and (reports := reports_of(event)):
                tag = str(event.__struct_config__.tag)
                self._reports += [
                    rows.ReportRow(player, record.position, index, record.at_ms, tag, seen)
                    for player, seen in reports.items()
                ]
