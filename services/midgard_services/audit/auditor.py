"""Takes every line of a world's logs through the chain and the replay, up to the first fault."""

from collections import defaultdict
from collections.abc import Iterable

from midgard_contracts.chain import ChainError, ChainReader, Head, Link, UnreadableError
from midgard_contracts.records import WORLD_LOG, Record
from midgard_contracts.state.digest import state_digest
from midgard_services.archive import DamagedArchiveError
from midgard_services.audit.difference import MismatchError
from midgard_services.audit.replay import Replay
from midgard_services.audit.report import Fault, Report
from midgard_services.audit.unreadable import require_plausible


def audit_logs(entries: Iterable[tuple[str, bytes]]) -> Report:
    """Audit stored lines, each given with its log's name.

    Raises `UnreadableError` if the chain holds, but a record needs a newer release.
    """
    audit = _Audit()
    report = audit.report
    log = WORLD_LOG
    try:
        for log, line in entries:
            audit.take(log, line)
    except DamagedArchiveError as error:
        report.fault = Fault(error.log, error.position, error.cause)
    except ChainError as error:
        report.fault = Fault(log, error.position, error.cause)
    except MismatchError as error:
        position = report.records + 1
        report.fault = Fault(log, position, str(error), error.field, error.expected, error.found)
    else:
        audit.finish()
    if report.fault:
        report.verdict = "fault"
    elif report.undecided_records:
        report.verdict = "not_decided_again"
    return report


class _Audit:
    def __init__(self) -> None:
        self.report = Report()
        self._replay = Replay(self.report)
        self._records = ChainReader(Record)
        # The logs of which only the chain can be checked.
        self._chains: dict[str, ChainReader[Link]] = defaultdict(lambda: ChainReader(Link))
        self._unreadable: UnreadableError | None = None

    def take(self, log: str, line: bytes) -> None:
        if log != WORLD_LOG or self._unreadable:
            self._chains[log].read(line)
            return
        report = self.report
        try:
            record = self._records.read(line)
        except UnreadableError as error:
            require_plausible(line, error.position, self._replay.world)
            # A break further on would still show that this is no newer release's log.
            self._unreadable = error
            self._chains[log] = ChainReader(Link, report.head)
            self._chains[log].read(line)
            return
        self._replay.check(record, line)
        report.records += 1
        report.events += len(record.events)
        report.head = Head(record.position, record.hash)

    def finish(self) -> None:
        if self._unreadable:
            raise self._unreadable
        if self._replay.world is None:
            self.report.fault = Fault(WORLD_LOG, 1, "expected the first record, found none")
            return
        self.report.state_digest = state_digest(self._replay.world)
        for log, chain in self._chains.items():
            reason = "this release has no rules for this log"
            self.report.note_undecided(log, 1, chain.head.position, reason)
