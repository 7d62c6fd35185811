"""What will fall due, in the order in which it must happen."""

from heapq import heapify, heappop, heappush
from typing import Final

from msgspec import Struct

from midgard_contracts.events.base import DueKind

# Due time, whether it is an arrival, the turn in which it was scheduled, kind, subject.
Entry = tuple[int, bool, int, DueKind, int]

_SPARE_ENTRIES: Final = 1_024


class Agenda(Struct, omit_defaults=True):
    """A heap with lazy removal: an entry counts only while `entries` still has it."""

    entries: dict[DueKind, dict[int, Entry]] = {}
    turns: int = 0
    heap: list[Entry] = []
    sweep_at: int = 0

    def schedule(self, kind: DueKind, subject: int, due_ms: int) -> None:
        self.turns += 1
        entry = (due_ms, kind == "arrival", self.turns, kind, subject)
        self.entries.setdefault(kind, {})[subject] = entry
        heappush(self.heap, entry)
        if len(self.heap) > self.sweep_at:
            self.sweep()

    def cancel(self, kind: DueKind, subject: int) -> None:
        if entries := self.entries.get(kind):
            entries.pop(subject, None)

    def due_ms(self, kind: DueKind, subject: int) -> int | None:
        entries = self.entries.get(kind)
        entry = entries.get(subject) if entries else None
        return entry[0] if entry else None

    def first(self) -> Entry | None:
        heap = self.heap
        while heap:
            entry = heap[0]
            if self.entries[entry[3]].get(entry[4]) is entry:
                return entry
            heappop(heap)
        return None

    def first_of(self, kind: DueKind) -> Entry | None:
        """It looks at every entry of the kind."""
        return min(self.entries.get(kind, {}).values(), default=None)

    def sweep(self) -> None:
        """Make the heap anew from the entries that count, which bounds its size."""
        self.heap = [entry for entries in self.entries.values() for entry in entries.values()]
        heapify(self.heap)
        self.sweep_at = 2 * len(self.heap) + _SPARE_ENTRIES
