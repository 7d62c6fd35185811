"""Takes every line of a world's logs through the chain, the replay and the books."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Final

import msgspec

from midgard_contracts.chain import ChainError, ChainReader, Link, UnreadableError, hash_of
from midgard_contracts.records import WORLD_LOG, Record
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.world import World
from midgard_services.infra.archive import DamagedArchiveError, HoldLogError
from midgard_services.operations.audit.actions import admin_action
from midgard_services.operations.audit.difference import MismatchError, require_equal
from midgard_services.operations.audit.holds import Holds
from midgard_services.operations.audit.replay import Replay
from midgard_services.operations.audit.report import AdminAction, Fault, Report
from midgard_services.operations.audit.sharing import share_out
from midgard_services.operations.audit.snapshots import SnapshotFile, SnapshotFolder
from midgard_services.operations.audit.stretches import Decided, Lines
from midgard_services.operations.audit.unreadable import require_plausible
from midgard_services.operations.audit.world_check import BALANCE_EVERY, State, WorldCheck

_decode_record: Final = msgspec.json.Decoder(Record).decode


@dataclass(frozen=True)
class Terms:
    """`expected` has hashes by log and position. `start` must fit the log. What a later audit
    can start from is kept in `folder`."""

    expected: Mapping[tuple[str, int], str] = field(default_factory=dict)
    start: SnapshotFile | None = None
    on_action: Callable[[AdminAction], None] | None = None
    folder: Path | None = None
    on_record: Callable[[Record], None] | None = None


def audit_logs(entries: Iterable[tuple[str, bytes]], terms: Terms | None = None) -> Report:
    """Audit stored lines, each given with its log's name, up to the first fault.

    Raises `UnreadableError` if the chain holds, but a record needs a newer release.
    """
    terms = terms or Terms()
    audit = _Audit(terms)
    report = audit.report
    try:
        share_out(entries, audit, terms.expected)
        audit.finish()
    except DamagedArchiveError as error:
        report.note_fault(Fault(error.log, error.position, error.cause))
    except HoldLogError as error:
        if isinstance(error.__cause__, UnreadableError):
            raise
        report.note_fault(Fault(error.log, error.position, error.cause))
    except UnreadableError:
        raise
    except ChainError as error:
        report.note_fault(Fault(audit.log, error.position, error.cause))
    except MismatchError as error:
        report.note_fault(error.fault_at(audit.log, audit.position))
    else:
        report.verdict = "not_decided_again" if report.undecided_records else "sound"
    finally:
        audit.holds.close()
    return report


class _Audit:
    """`log` and `position` say what is being checked."""

    def __init__(self, terms: Terms) -> None:
        self.log, self.position = WORLD_LOG, 0
        world, self.report = _resume(terms.start)
        self.holds = Holds()
        self._terms = terms
        self._first_hash = ""
        self._resumed = self.report.resumed_from or 0
        self._world = WorldCheck(self.report, Replay(self.report, world))
        self._records = ChainReader(Record)
        self._counts: dict[str, int] = defaultdict(int)
        # For what is not decided again here, only the chain is checked.
        self._chains: dict[str, ChainReader[Link]] = defaultdict(lambda: ChainReader(Link))
        self._unreadable: UnreadableError | None = None

    @property
    def decided(self) -> int:
        return self.report.head.position - self._resumed

    def take(self, log: str, line: bytes) -> None:
        self.log = log
        self.position = self._counts[log] = self._counts[log] + 1
        if self.position == 1 and log == WORLD_LOG:
            self._first_hash = hash_of(line)
        if log != WORLD_LOG or self._unreadable:
            if not self.holds.take(log, line):
                self._chains[log].read(line)
        elif self.position <= self._resumed:
            self._pass_over(line)
        else:
            self._check(line)
        if self._terms.expected and (digits := self._terms.expected.get((log, self.position))):
            require_equal("hash", digits, hash_of(line))
            self.report.expectations_met += 1

    def proved_state(self) -> State | None:
        if self._unreadable:
            return None
        try:
            self._world.balance()
        except MismatchError:
            return None  # It is reported where an audit on one core would find it.
        return State.of(self._world.replay)

    def accept(self, lines: Lines, decided: Decided) -> bool:
        if not self.report.can_add(decided.report):
            return False
        self.log, before = WORLD_LOG, self._counts[WORLD_LOG]
        try:
            for line in lines if self._terms.on_record else decided.notable:
                record = _decode_record(line)
                self.position = record.position
                self._note(record)
        except (MismatchError, ChainError):
            # `on_record` has found a fault, and the report must count the records up to it.
            for line in islice(lines, self.position - before):
                self._world.check(_decode_record(line), line)
            raise
        self.report.add(decided.report)
        self.position = self._counts[WORLD_LOG] = self.holds.ties.position = decided.end.position
        self._records = ChainReader(Record, self.report.head)
        self._world = WorldCheck(self.report, decided.end.replay(self.report))
        if self.position // BALANCE_EVERY > before // BALANCE_EVERY:
            self._save()
        return True

    def finish(self) -> None:
        if self._unreadable:
            raise self._unreadable
        self.log, self.position = WORLD_LOG, max(1, self._counts[WORLD_LOG])
        world, report = self._world.world, self.report
        if world is None:
            raise ChainError(1, "expected the first record, found none")
        self._world.balance()
        self._save()
        self.holds.audit(report)
        for log, position in sorted(self._terms.expected):
            if position > (last := self._counts[log]):
                self.log = log
                cause = f"expected a record at position {position}, but the log ends at {last}"
                raise ChainError(last + 1, cause)
        report.state_digest = state_digest(world)
        for log, chain in self._chains.items():
            reason = "this release has no rules for this log"
            report.note_undecided(log, 1, chain.head.position, reason)

    def _check(self, line: bytes) -> None:
        try:
            record = self._records.read(line)
        except UnreadableError as error:
            require_plausible(line, error.position, self._world.world)
            # A break further on would still show that this is no newer release's log.
            self._unreadable = error
            self._chains[WORLD_LOG] = ChainReader(Link, self.report.head)
            self._chains[WORLD_LOG].read(line)
            return
        self._world.check(record, line)
        self._note(record)
        if record.position % BALANCE_EVERY == 0:
            self._world.balance()
            self._save()

    def _pass_over(self, line: bytes) -> None:
        record = self._records.read(line)
        self._note(record)
        if record.position == self._resumed:
            require_equal("hash", self.report.head.hash, record.hash)

    def _note(self, record: Record) -> None:
        self.holds.ties.note(record)
        if self._terms.on_record:
            self._terms.on_record(record)
        if self._terms.on_action and (action := admin_action(record)):
            self._terms.on_action(action)

    def _save(self) -> None:
        world = self._world.world
        assert world is not None
        is_new = world.position > self._resumed
        if self._terms.folder and is_new and not self._world.replay.ahead_of_clock:
            verified = SnapshotFolder(self._terms.folder, self._first_hash, "verified")
            verified.save(world, msgspec.msgpack.encode(self.report))


def _resume(start: SnapshotFile | None) -> tuple[World | None, Report]:
    if not (loaded := start and start.load()):
        return None, Report()
    world, extra = loaded
    try:
        report = msgspec.msgpack.decode(extra, type=Report)
    except msgspec.DecodeError:
        return None, Report()
    report.resumed_from, report.expectations_met = world.position, 0
    return world, report
