"""The checks on each record of a world's log. The audit and its workers run this same code."""

from typing import Final, NamedTuple, Self

from midgard_contracts.chain import Head
from midgard_contracts.records import Record
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.state.world import World
from midgard_services.operations.audit.books import Books
from midgard_services.operations.audit.replay import Replay
from midgard_services.operations.audit.report import Report

# Balancing looks at every holder, so it is done now and then. Each settlement is checked at once.
BALANCE_EVERY: Final = 100_000


class State(NamedTuple):
    """All that is needed to go on from a position. Equal states have equal bytes."""

    position: int
    snapshot: bytes
    ahead_of_clock: bool

    @classmethod
    def of(cls, replay: Replay) -> Self:
        assert replay.world is not None
        replay.world.agenda.sweep()  # the agenda's spare room depends on when it was loaded
        return cls(replay.world.position, encode_snapshot(replay.world), replay.ahead_of_clock)

    def replay(self, report: Report) -> Replay:
        replay = Replay(report, decode_snapshot(self.snapshot)[0])
        replay.ahead_of_clock = self.ahead_of_clock
        return replay


class WorldCheck:
    """Decides records again, keeps the books, and counts in `report`. It raises `MismatchError`."""

    def __init__(self, report: Report, replay: Replay) -> None:
        self.replay = replay
        self._report = report
        self._books = Books(replay.world) if replay.world else None

    @property
    def world(self) -> World | None:
        return self.replay.world

    def check(self, record: Record, line: bytes) -> None:
        report = self._report
        self.replay.check(record, line)
        if self._books is None:
            assert self.replay.world is not None
            self._books = Books(self.replay.world)
        else:
            report.book_entries += self._books.post(record)
        report.records += 1
        report.events += len(record.events)
        report.head = Head(record.position, record.hash)

    def balance(self) -> None:
        assert self._books is not None
        assert self.replay.world is not None
        self._books.balance(self.replay.world)
