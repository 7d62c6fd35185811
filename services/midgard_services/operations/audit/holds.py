"""Audits a world's holds once the world's own log is through. Workers play several at a time."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import islice
from typing import Final, NamedTuple

from midgard_contracts.chain import ChainError
from midgard_contracts.holds.records import hold_log, hold_of
from midgard_services.infra.archive import HoldLogError
from midgard_services.operations.audit.hold_replay import HoldAudit, WorldTies
from midgard_services.operations.audit.report import Failure, Report
from midgard_services.operations.audit.stretches import Lines
from midgard_services.operations.audit.worker import Workers, cores

# Fewer holds are through before a worker has started.
LEAST_SHARED: Final = 4
# A longer log is played from disk, by the audit itself.
MAX_SHARED_BYTES: Final = 16 * 1024 * 1024


class _Played(NamedTuple):
    records: int
    failures: list[Failure]


class Holds:
    """Lines of any holds may come in any mix, so they wait on disk. Close it after use."""

    def __init__(self) -> None:
        self.ties = WorldTies()
        # With no name, this is a private file that SQLite removes.
        self._waiting = sqlite3.connect("")
        self._waiting.execute("CREATE TABLE lines (hold INTEGER, line BLOB)")
        self._waiting.execute("CREATE INDEX by_hold ON lines (hold)")
        self._holds: set[int] = set()

    def take(self, log: str, line: bytes) -> bool:
        """Whether the log is a hold's."""
        if (hold := hold_of(log)) is not None:
            self._holds.add(hold)
            self._waiting.execute("INSERT INTO lines VALUES (?, ?)", (hold, line))
        return hold is not None

    def audit(self, report: Report) -> None:
        """Raises `HoldLogError` at the first fault."""
        holds, count = sorted(self._holds.union(self.ties.reported())), cores()
        is_shared = count > 1 and len(holds) >= LEAST_SHARED
        with closing(Workers(count)) as workers:
            ahead: deque[Future[_Played | None] | None] = deque()
            unsent = iter(holds)
            for hold in holds:
                for each in islice(unsent, 2 * count - len(ahead)):
                    ahead.append(self._hand_out(workers, each) if is_shared else None)
                by_worker = ahead.popleft()
                if by_worker and (played := by_worker.result()):
                    report.hold_records += played.records
                    for failure in played.failures:
                        report.note_failure(failure)
                else:
                    lines = self._lines_of(hold)
                    report.hold_records += _play(hold, self.ties, lines, report.note_failure)
                report.holds += 1

    def _hand_out(self, workers: Workers, hold: int) -> Future[_Played | None] | None:
        lines = Lines()
        for line in self._lines_of(hold):
            lines.append(line)
            if lines.held > MAX_SHARED_BYTES:
                return None
        return workers.submit(_play_for_audit, hold, self.ties, lines)

    def close(self) -> None:
        self._waiting.close()

    def _lines_of(self, hold: int) -> Iterator[bytes]:
        rows = self._waiting.execute(
            "SELECT line FROM lines WHERE hold = ? ORDER BY rowid", (hold,)
        )
        return (line for (line,) in rows)


def _play(
    hold: int, ties: WorldTies, lines: Iterable[bytes], on_failure: Callable[[Failure], None]
) -> int:
    """Return the number of its records."""
    log, audit = hold_log(hold), HoldAudit(hold, ties)
    try:
        for line in lines:
            record = audit.read(line)
            if record.failure:
                on_failure(Failure(record.position, log, record.failure))
        audit.finish()
    except ChainError as error:
        raise HoldLogError(log, error) from error
    return audit.head.position


def _play_for_audit(hold: int, ties: WorldTies, lines: Lines) -> _Played:
    failures: list[Failure] = []
    return _Played(_play(hold, ties, lines, failures.append), failures)
