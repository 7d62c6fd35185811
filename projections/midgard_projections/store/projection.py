"""Folds a log's lines into the state, and gathers the rows that they change. It does no I/O."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

import msgspec
from msgspec import Struct

from midgard_contracts.chain import EMPTY, ChainReader, Head
from midgard_contracts.events.world import RulesetActivated, RulesRevised, WorldCreated
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS
from midgard_contracts.visibility import PUBLIC, REPORTED, reports_of, sees_march
from midgard_projections.store import rows
from midgard_projections.store.days import take_stock
from midgard_projections.store.versions import Versions

FULL_BACKLOG: Final = 16_384
FULL_BACKLOG_BYTES: Final = 16 * 1024 * 1024
# DuckDB unnests a long JSON array at a higher cost for each row.
_ROWS_PER_BATCH: Final = 8_192
_HOLDINGS_ROW_BYTES: Final = 200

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

    @property
    def size(self) -> int:
        return sum(len(batch) for _, batch in self.batches)


class Projection:
    """Goes on from `world`, or from nothing. The rows up to position `written` exist already."""

    def __init__(self, world: World | None = None, written: int = 0) -> None:
        self._world = world
        self._reader = ChainReader(Record, world.head if world else EMPTY)
        self._taken = written
        self._versions: Versions | None = None
        self._records: list[msgspec.Raw] = []
        self._records_bytes = 0
        self._history: dict[str, list[rows.Row]] = defaultdict(list)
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

    @property
    def is_full(self) -> bool:
        """Whether the changes must be taken now, which bounds a transaction and its memory."""
        return self.backlog >= FULL_BACKLOG or self._records_bytes >= FULL_BACKLOG_BYTES

    @property
    def map_changed(self) -> int:
        """The map's rows are the same at every position from this one to the present."""
        return self._versions.map_changed if self._versions else self.position

    @property
    def owners_changed(self) -> int:
        return self._versions.owners_changed if self._versions else self.position

    @property
    def scores_changed(self) -> int:
        return self._versions.scores_changed if self._versions else self.position

    def fold(self, lines: Iterable[bytes]) -> None:
        """Verify and apply stored lines. Raises `ChainError` at one that does not follow."""
        for line in lines:
            record = self._reader.read(line)
            if self._versions is None and record.position > self._taken:
                self._versions = Versions(self._world)
            if self._versions and self._world:
                self._end_days(self._world, record)
            world = self._world = fold(self._world, record)
            for entity in world.touched:
                if type(entity) is March:
                    self._note_march(world, entity)
            if self._versions:
                self._versions.note(world)
                self._note_history(world, record, line)

    def take(self) -> Changes:
        """Hand over the backlog, which must not be empty."""
        assert self._versions
        world = self.world
        tables = {**self._versions.take(), "records": self._records, **self._history}
        batches = [
            (name, _encode(table[start : start + _ROWS_PER_BATCH]))
            for name, table in tables.items()
            for start in range(0, len(table), _ROWS_PER_BATCH)
        ]
        terrain = None if self._taken else rows.terrain_of(world)
        self._records, self._records_bytes, self._taken = [], 0, world.position
        self._history.clear()
        return Changes(world.head, world.epoch, world.now_ms, batches, terrain)

    def _note_march(self, world: World, march: March) -> None:
        if march.id in world.marches and sees_march(world, PUBLIC, march):
            self.public_marches.add(march.id)
        else:
            self.public_marches.discard(march.id)

    def _end_days(self, world: World, record: Record) -> None:
        """Take stock at each midnight that lies before a record."""
        for day in range(world.now_ms // DAY_MS, record.at_ms // DAY_MS):
            self._note_stock(world, record.position, day)

    def _note_stock(self, world: World, position: int, day: int) -> None:
        accruals, holdings = take_stock(world, position, day, (day + 1) * DAY_MS)
        self._history["accruals"] += accruals
        self._history["holdings"] += holdings
        self._records_bytes += _HOLDINGS_ROW_BYTES * len(holdings)

    def _note_history(self, world: World, record: Record, line: bytes) -> None:
        # Encoded one by one, since a whole backlog at once would hold up the views.
        row = _encode(rows.record_row(record, line))
        self._records.append(msgspec.Raw(row))
        self._records_bytes += len(row)
        if record.position == 1:
            self._note_stock(world, 1, day=-1)
        if action := rows.staff_action_row(record):
            self._history["staff_actions"].append(action)
            self._history["rulesets"] += [
                rows.RulesetRow(
                    record.position, None if type(event) is RulesRevised else world.rules
                )
                for event in record.events
                if type(event) in (WorldCreated, RulesetActivated, RulesRevised)
            ]
        for index, event in enumerate(record.events):
            if type(event) in REPORTED and (reports := reports_of(event)):
                tag = str(event.__struct_config__.tag)
                self._history["reports"] += [
                    rows.ReportRow(player, record.position, index, record.at_ms, tag, seen)
                    for player, seen in reports.items()
                ]
