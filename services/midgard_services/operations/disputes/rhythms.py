"""Accounts that play by a timer.

A script that wakes on a beat may find nothing to do, so its gaps are whole numbers of beats.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

from msgspec import Struct

from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.records import Record
from midgard_services.infra.history.steps import Names

# A gap falls on a given beat by luck one time in ten, so 17 of 20 do less than once in 10^14.
GAPS: Final = 20
LEAST_ON_BEAT: Final = 17
TOLERANCE_PERCENT: Final = 5
MOST_BEATS_IN_SHORTEST_GAP: Final = 4

# Commands closer than this are one burst. Both single commands and whole sittings are timed.
_PAUSES_US: Final = (500_000, 60_000_000)


class Rhythm(Struct, frozen=True):
    """In the best stretch, from the position `first` to `last`, `on_beat` of the `gaps` between
    bursts of commands were whole beats. Times are on the wall clock."""

    player: int
    name: str
    beat_us: int
    on_beat: int
    gaps_us: list[int]
    first: int
    last: int
    regular_stretches: int
    stretches: int


class _Series(Struct):
    last_us: int | None = None
    starts_us: list[int] = []
    first: int = 0
    stretches: int = 0
    regular: int = 0
    # On the beat, the beat, the gaps, the first and the last position.
    best: tuple[int, int, list[int], int, int] | None = None

    def add(self, record: Record, pause_us: int) -> None:
        last_us, self.last_us = self.last_us, record.wall_us
        if last_us is not None and record.wall_us - last_us < pause_us:
            return
        self.first = self.first or record.position
        self.starts_us.append(record.wall_us)
        if len(self.starts_us) > GAPS:
            gaps = [later - earlier for earlier, later in pairwise(self.starts_us)]
            on_beat, beat_us = best_beat(gaps)
            self.stretches += 1
            if on_beat >= LEAST_ON_BEAT:
                self.regular += 1
                if self.best is None or on_beat > self.best[0]:
                    self.best = on_beat, beat_us, gaps, self.first, record.position
            self.starts_us, self.first = [record.wall_us], record.position


class Rhythms:
    def __init__(self) -> None:
        self._series: dict[int, list[_Series]] = defaultdict(
            lambda: [_Series() for _ in _PAUSES_US]
        )

    def follow(self, record: Record) -> None:
        order = record.order
        # The gateway notes activity by its own timer.
        if order and order.player and not isinstance(order.command, NoteActivity):
            for series, pause_us in zip(self._series[order.player], _PAUSES_US, strict=True):
                series.add(record, pause_us)

    def regular(self, names: Names) -> Iterator[Rhythm]:
        for player, both in self._series.items():
            series = max(both, key=lambda each: each.regular)
            if series.best:
                on_beat, beat_us, gaps, first, last = series.best
                counts = series.regular, series.stretches
                yield Rhythm(
                    player, names.get(player, ""), beat_us, on_beat, gaps, first, last, *counts
                )


def best_beat(gaps: Sequence[int]) -> tuple[int, int]:
    """How many gaps fall on the beat that fits best, and that beat."""
    ascending = sorted(gaps)
    # The very shortest gaps may be the few that are off the beat.
    guesses = (
        gap // beats
        for gap in ascending[: GAPS - LEAST_ON_BEAT + 1]
        for beats in range(1, MOST_BEATS_IN_SHORTEST_GAP + 1)
    )
    fits = (_fit(ascending, guess) for guess in guesses if guess >= _PAUSES_US[0])
    return max(fits, default=(0, 0))


def _fit(ascending: Sequence[int], beat: int) -> tuple[int, int]:
    """Each gap that fits makes the beat more exact, for the longer ones that follow."""
    fitting = total = total_beats = 0
    for gap in ascending:
        beats = (2 * gap + beat) // (2 * beat)
        if beats and 100 * abs(gap - beats * beat) <= TOLERANCE_PERCENT * beat:
            fitting, total, total_beats = fitting + 1, total + gap, total_beats + beats
            beat = total // total_beats
    return fitting, beat
