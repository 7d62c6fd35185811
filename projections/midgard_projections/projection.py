"""Folds a log's lines into the state, and gathers the rows that they change. It does no I/O."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

import msgspec
from msgspec import Struct

from midgard_contracts.chain import EMPTY, ChainReader, Head
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.evolve import APPLY, fold
from midgard_contracts.records import Record
from midgard_contracts.state.entities import March, Oasis, Player, Village
from midgard_contracts.state.world import World
from midgard_contracts.visibility import PUBLIC, reports_of, sees_march
from midgard_projections import rows

# Whoever feeds a projection takes its changes at this backlog, which bounds a transaction.
FULL_BACKLOG: Final = 50_000
# DuckDB unnests a long JSON array at a higher cost for each row.
_ROWS_PER_BATCH: Final = 8_192

_TAG_OF: Final[Mapping[type, str]] = {
    event_type: event_type.__struct_config__.tag  # type: ignore[attr-defined]
    for event_type in APPLY
}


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
        self._cells: dict[tuple[int, int], None] = {}
        self._site_rows: dict[int, rows.SiteRow] = {}
        self._players: dict[int, Player] = {}
        self._events: list[rows.EventRow] = []
        self._battles: list[rows.BattleRow] = []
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
        """How many records and events have been folded since the changes were last taken."""
        return max(0, self.position - self._taken) + len(self._events)

    def fold(self, lines: Iterable[bytes]) -> None:
        """Verify and apply stored lines. Raises `ChainError` at one that does not follow."""
        for record in map(self._reader.read, lines):
            world = self._world = fold(self._world, record)
            is_new = record.position > self._taken
            for entity in world.touched:
                if isinstance(entity, Village | Oasis):
                    if is_new:
                        self._cells[entity.x, entity.y] = None
                elif isinstance(entity, March):
                    self._note_march(world, entity)
                elif is_new and isinstance(entity, Player):
                    self._players[entity.id] = entity
            if is_new:
                self._note_history(record)

    def take(self) -> Changes:
        """Hand over the backlog. An entity that changed many times gives one row."""
        world = self.world
        tables: dict[str, Sequence[rows.Row]] = {
            "sites": self._changed_sites(world),
            "players": [rows.player_row(player) for player in self._players.values()],
            "events": self._events,
            "battles": self._battles,
            "reports": self._reports,
        }
        batches = [
            (name, msgspec.json.encode(table[start : start + _ROWS_PER_BATCH]))
            for name, table in tables.items()
            for start in range(0, len(table), _ROWS_PER_BATCH)
        ]
        terrain = None if self._taken else rows.terrain_of(world)
        for gathered in (self._cells, self._players, self._events, self._battles, self._reports):
            gathered.clear()
        self._taken = world.position
        return Changes(world.head, world.epoch, world.now_ms, batches, terrain)

    def _changed_sites(self, world: World) -> list[rows.SiteRow]:
        """Most records change a village only inside, which saves their commit a statement."""
        touched = (rows.site_row(world, x, y) for x, y in self._cells)
        changed = [row for row in touched if row != self._site_rows.get(row.tile)]
        self._site_rows.update((row.tile, row) for row in changed)
        return changed

    def _note_march(self, world: World, march: March) -> None:
        if march.id in world.marches and sees_march(world, PUBLIC, march):
            self.public_marches.add(march.id)
        else:
            self.public_marches.discard(march.id)

    def _note_history(self, record: Record) -> None:
        position, at_ms = record.position, record.at_ms
        for index, event in enumerate(record.events):
            tag = _TAG_OF[type(event)]
            data = rows.creation_data(event) if type(event) is WorldCreated else event
            self._events.append(rows.EventRow(position, index, at_ms, tag, data))
            if type(event) is BattleFought:
                self._battles.append(rows.battle_row(position, index, at_ms, event))
            if reports := reports_of(event):
                self._reports += [
                    rows.ReportRow(player, position, index, at_ms, tag, seen)
                    for player, seen in reports.items()
                ]
