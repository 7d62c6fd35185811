"""Folds only what concerns one village's stock and units, from the records that mention it."""

from typing import Final

from msgspec.structs import replace

from midgard_contracts.events import AnyEvent
from midgard_contracts.events import villages as events
from midgard_contracts.events.books import ResourcesMoved, StockSettled, UnitsMoved
from midgard_contracts.events.world import RulesetActivated, RulesRevised, TimerSet
from midgard_contracts.evolve import evolve, fold
from midgard_contracts.records import Record
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World

_OF_A_VILLAGE: Final = (
    events.VillageFounded,
    events.VillageLost,
    events.EconomyChanged,
    events.UpkeepChanged,
    events.TrainingQueued,
    events.TrainingRescheduled,
    events.TrainingCancelled,
    events.UnitTrained,
)


class OneVillage:
    """`world` is as it was made, except for this village and the rules."""

    def __init__(self, first: Record, village: int) -> None:
        self.world: World = fold(None, first)
        self._village = village

    def follow(self, record: Record) -> None:
        world = self.world
        world.now_ms = record.at_ms
        world.touched.clear()
        if record.due:
            world.agenda.cancel(record.due.kind, record.due.subject)
        for event in record.events:
            if own := self._own_part(event):
                self._make_room_for(own)
                evolve(world, own)

    def _own_part(self, event: AnyEvent) -> AnyEvent | None:
        village = self._village
        if isinstance(event, ResourcesMoved | UnitsMoved):
            source = village if (event.source, event.source_id) == ("village", village) else 0
            sink = village if (event.sink, event.sink_id) == ("village", village) else 0
            return replace(event, source_id=source, sink_id=sink) if source or sink else None
        if isinstance(event, StockSettled):
            is_own = (event.holder, event.id) == ("village", village)
        elif isinstance(event, TimerSet):
            is_own = event.kind == "training" and event.subject in self.world.batches
        elif isinstance(event, _OF_A_VILLAGE):
            is_own = event.village == village
        else:
            is_own = isinstance(event, RulesRevised | RulesetActivated)
        return event if is_own else None

    def _make_room_for(self, event: AnyEvent) -> None:
        """A village's owner must exist, though nothing here reads them."""
        if isinstance(event, events.VillageFounded | events.VillageLost):
            owner = event.player if isinstance(event, events.VillageFounded) else event.taken_by
            self.world.players.setdefault(owner, Player(owner, "", 0, 0, 0, 0, 0))
