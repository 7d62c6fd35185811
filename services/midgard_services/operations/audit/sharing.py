"""Shares the deciding of a long log among all the cores.

Folding is about five times as fast as deciding. So one worker, the *scout*, folds ahead and saves
the state at the start of each stretch, and the others decide the stretches from those states. When
they have enough to do, the scout decides a stretch too.

A saved state is only a claim. The audit takes the stretches in order, and accepts a worker's result
only if it started from the very state that the audit has proved. It goes through any other stretch
itself. So it finds the same first fault, and gives the same report, on any number of cores.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Final, Protocol

import structlog

from midgard_contracts.records import WORLD_LOG
from midgard_services.operations.audit.stretches import Decided, Lines, decide_stretch, fold_stretch
from midgard_services.operations.audit.worker import Workers, cores
from midgard_services.operations.audit.world_check import State

# A shorter log is through before a worker has started.
RECORDS_ALONE: Final = 5_000
# Each stretch pays for saving and loading states, so it should be many times a state's size. The
# first ones are shorter, so that a short log is shared out too.
LEAST_BYTES: Final = 4 * 1024 * 1024
STATES_PER_STRETCH: Final = 40
MAX_HELD_BYTES: Final = 32 * 1024 * 1024
_GROWTH: Final = 8

Entry = tuple[str, bytes]

logger = structlog.get_logger()


class Audit(Protocol):
    @property
    def decided(self) -> int:
        """How many records it has decided since it started or resumed."""

    def take(self, log: str, line: bytes) -> None: ...

    def proved_state(self) -> State | None:
        """None if the rest cannot be decided from a saved state."""

    def accept(self, lines: Lines, decided: Decided) -> bool:
        """Take a worker's result in place of these lines, if that gives the same report."""


@dataclass
class _Stretch:
    lines: Lines
    start: State
    decided: Future[Decided | None]


def share_out(
    entries: Iterable[Entry], audit: Audit, expected: Mapping[tuple[str, int], str]
) -> None:
    """Give the audit every entry, or a result that stands for it."""
    unread, count = iter(entries), cores()
    for entry in unread:
        audit.take(*entry)
        if count > 1 and audit.decided >= RECORDS_ALONE:
            source = _Source(unread)
            with closing(Workers(1)) as scout, closing(Workers(count - 1)) as others:
                _Sharing(audit, expected, scout, others, count - 1).run(source)
            for rest in source.rest():
                audit.take(*rest)


class _Source:
    """Cuts up the world's lines, as far as the first line of another log. Those come last."""

    def __init__(self, unread: Iterator[Entry]) -> None:
        self._unread = unread
        self._size = 0
        self._stop: Entry | Exception | None = None

    def next_lines(self, state: State) -> Lines | None:
        lines = Lines()
        wanted = min(STATES_PER_STRETCH * len(state.snapshot), LEAST_BYTES + self._size // _GROWTH)
        try:
            for log, line in () if self._stop else self._unread:
                if log != WORLD_LOG:
                    self._stop = log, line
                    break
                lines.append(line)
                if lines.size >= wanted or lines.held >= MAX_HELD_BYTES:
                    break
        except Exception as error:
            self._stop = error  # It must wait for its turn, as an earlier line may be at fault.
        self._size += lines.size
        return lines if lines.size else None

    def rest(self) -> Iterator[Entry]:
        if isinstance(self._stop, Exception):
            raise self._stop
        if self._stop:
            yield self._stop
        yield from self._unread


class _Sharing:
    def __init__(
        self,
        audit: Audit,
        expected: Mapping[tuple[str, int], str],
        scout: Workers,
        others: Workers,
        other_count: int,
    ) -> None:
        self._audit = audit
        self._expected = expected
        self._scout = scout
        self._others = others
        # One under way and one waiting for each, so that none is idle while the scout decides.
        self._enough = 2 * other_count
        self._open: deque[_Stretch] = deque()
        self._proved = audit.proved_state()
        self._is_scout_astray = False

    def run(self, source: _Source) -> None:
        claim = self._proved
        lines = claim and source.next_lines(claim)
        while claim and lines:
            scouting = self._hand_out(claim, lines)
            lines = source.next_lines(claim)
            claim = self._claim_from(scouting)
            self._close_until(self._enough + 2)
            if claim is None or self._is_scout_astray:
                self._close_until(0)
                claim, self._is_scout_astray = self._proved, False
        self._close_until(0)
        for line in lines or ():
            self._audit.take(WORLD_LOG, line)

    def _hand_out(self, start: State, lines: Lines) -> Future[Any]:
        """Return the scout's part, which gives the state at the end of the lines."""
        are_busy = sum(not each.decided.done() for each in self._open) >= self._enough
        workers = self._scout if are_busy else self._others
        decided = workers.submit(decide_stretch, start, lines, self._expected)
        self._open.append(_Stretch(lines, start, decided))
        return decided if are_busy else self._scout.submit(fold_stretch, start, lines)

    def _claim_from(self, scouting: Future[Any]) -> State | None:
        """The audit goes on meanwhile, since forged events might keep the scout busy for ever."""
        while self._open and not scouting.done():
            wait([scouting, self._open[0].decided], return_when=FIRST_COMPLETED)
            if self._open[0].decided.done():
                self._close(self._open.popleft())
        if not self._open:
            return self._proved
        found: State | Decided | None = scouting.result()
        return found.end if isinstance(found, Decided) else found

    def _close_until(self, left: int) -> None:
        if not left and self._open and (last := self._open[-1]).decided.cancel():
            # The scout has nothing more to fold, so it takes what no other has begun.
            last.decided = self._scout.submit(
                decide_stretch, last.start, last.lines, self._expected
            )
        while len(self._open) > left or (self._open and self._open[0].decided.done()):
            self._close(self._open.popleft())

    def _close(self, stretch: _Stretch) -> None:
        if stretch.start != self._proved:
            if self._proved and not self._is_scout_astray:
                logger.warning("saved_state_refuted", position=stretch.start.position)
            self._is_scout_astray = True
        elif (decided := stretch.decided.result()) and self._audit.accept(stretch.lines, decided):
            self._proved = decided.end
            return
        for line in stretch.lines:
            self._audit.take(WORLD_LOG, line)
        self._proved = self._audit.proved_state()
