"""Audits a world's holds once the world's own log is through, one hold at a time."""

import sqlite3
from collections.abc import Iterator

from midgard_contracts.chain import ChainError
from midgard_contracts.holds.records import hold_log, hold_of
from midgard_services.infra.archive import HoldLogError
from midgard_services.operations.audit.hold_replay import HoldAudit, WorldTies
from midgard_services.operations.audit.report import Failure, Report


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
        for hold in sorted(self._holds.union(self.ties.reported())):
            log, audit = hold_log(hold), HoldAudit(hold, self.ties)
            try:
                for line in self._lines_of(hold):
                    record = audit.read(line)
                    if record.failure:
                        report.note_failure(Failure(record.position, log, record.failure))
                audit.finish()
            except ChainError as error:
                raise HoldLogError(log, error) from error
            report.holds += 1
            report.hold_records += audit.head.position

    def close(self) -> None:
        self._waiting.close()

    def _lines_of(self, hold: int) -> Iterator[bytes]:
        rows = self._waiting.execute(
            "SELECT line FROM lines WHERE hold = ? ORDER BY rowid", (hold,)
        )
        return (line for (line,) in rows)
