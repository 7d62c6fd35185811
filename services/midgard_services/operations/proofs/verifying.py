"""Checks a published archive: it is audited, and held against checkpoints and receipts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, Final

import msgspec

from midgard_contracts.chain import ChainError, hash_of
from midgard_contracts.commands.admin import BeginEpoch
from midgard_contracts.commitment import seed_commitment
from midgard_contracts.events.world import RoundEnded, RoundWon, WorldCreated
from midgard_contracts.holds.records import hold_log
from midgard_contracts.records import WORLD_LOG, Record
from midgard_contracts.visibility import reports_of, sender_of, visible_events
from midgard_services.infra.archive import DamagedArchiveError
from midgard_services.infra.transparency.checkpoints import commitment_in
from midgard_services.infra.transparency.merkle import Frontier
from midgard_services.operations.audit import Fault, Report, Terms, audit_logs
from midgard_services.operations.audit.report import MAX_LISTED
from midgard_services.operations.proofs.evidence import Evidence, SavedReceipt, SeenCheckpoint
from midgard_services.operations.proofs.public_log import Restore
from midgard_services.operations.sources.reading import open_logs, with_progress
from midgard_services.operations.sources.source import Source

_ENDINGS: Final = (RoundWon, RoundEnded)


class Verification(msgspec.Struct):
    """`checkpoints` and `receipts` count those that match. `unproved` lists the others."""

    seed_commitment: str | None = None
    seed_matches: bool = False
    round_over: bool = False
    checkpoints: int = 0
    receipts: int = 0
    restores: list[str] = []
    unproved: list[str] = []
    unproved_count: int = 0


def verify_archive(
    source: Source, evidence: Evidence, commitment: str | None
) -> tuple[Report, Verification]:
    check = _Check(evidence, commitment)
    try:
        with open_logs(source) as logs, closing(with_progress(logs, "Verifying")) as entries:
            report = audit_logs(check.noting_holds(entries), Terms(on_record=check.take))
    except DamagedArchiveError as error:  # in the header, before any record
        report = Report("fault", fault=Fault(error.log, error.position, error.cause))
    if not report.fault:
        if fault := check.finish():
            report.note_fault(fault)
        elif check.found.unproved:
            report.verdict = "not_decided_again"
    return report, check.found


class _Check:
    """A mismatch is judged only at the end, since a restore further on may account for it."""

    def __init__(self, evidence: Evidence, commitment: str | None) -> None:
        self.found = Verification()
        self._commitments = {commitment_in(each.checkpoint.key) for each in evidence.checkpoints}
        self._commitments |= {commitment} if commitment else set()
        self._tree = Frontier()
        self._restores: list[Restore] = []
        # What has not been matched yet, by the position that it speaks of.
        self._checkpoints: dict[int, list[SeenCheckpoint]] = defaultdict(list)
        self._receipts: dict[int, list[SavedReceipt]] = defaultdict(list)
        self._of_holds: dict[tuple[str, int], list[SavedReceipt]] = defaultdict(list)
        self._has_seen_the_end = False
        self._last = 0
        for seen in evidence.checkpoints:
            self._checkpoints[seen.checkpoint.head.size].append(seen)
        for receipt in evidence.receipts:
            if receipt.hold and receipt.hold_position:
                self._of_holds[hold_log(receipt.hold), receipt.hold_position].append(receipt)
            else:
                self._receipts[receipt.position].append(receipt)

    def take(self, record: Record) -> None:
        self._note(record)
        if self._checkpoints:
            self._tree.append(record.hash)
        for seen in self._checkpoints.pop(record.position, ()):
            if seen.checkpoint.head.root == self._tree.root():
                self.found.checkpoints += 1
                self._has_seen_the_end |= seen.round_over and self.found.round_over
            else:
                self._checkpoints[record.position].append(seen)
        for receipt in self._receipts.pop(record.position, ()):
            if receipt.hash == record.hash:
                _require_as_shown(receipt, record)
                self.found.receipts += 1
            else:
                self._receipts[record.position].append(receipt)

    def noting_holds(self, entries: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        counts: dict[str, int] = defaultdict(int)
        for log, line in entries:
            if log != WORLD_LOG:
                counts[log] += 1
                for receipt in self._of_holds.pop(place := (log, counts[log]), ()):
                    if receipt.hold_hash == hash_of(line):
                        self.found.receipts += 1
                    else:
                        self._of_holds[place].append(receipt)
            yield log, line

    def finish(self) -> Fault | None:
        """The first thing that the archive contradicts and that nothing accounts for."""
        return self._judge_checkpoints() or self._judge_receipts()

    def _judge_checkpoints(self) -> Fault | None:
        for size, checkpoints in sorted(self._checkpoints.items()):
            for checkpoint, round_over in checkpoints:
                what = f"the checkpoint of size {size} in epoch {checkpoint.epoch}"
                if round_over and self._is_after_the_end(size):
                    if not self._has_seen_the_end:
                        self._note_unproved(f"{what} was signed after the archive's last record")
                elif not self._is_dropped(what, checkpoint.epoch, size):
                    return self._contradiction(size, what)
        return None

    def _judge_receipts(self) -> Fault | None:
        for position, receipts in sorted(self._receipts.items()):
            for receipt in receipts:
                what = f"the receipt for record {position} of epoch {receipt.epoch}"
                if receipt.code == "round_over" and self._is_after_the_end(position):
                    continue
                if not self._is_dropped(what, receipt.epoch, position):
                    return self._contradiction(position, what)
        for (log, position), receipts in sorted(self._of_holds.items()):
            for receipt in receipts:
                what = f"the receipt for record {position} of {log}"
                # A hold's record has no position in the world's log. It came after this one.
                if not self._is_dropped(what, receipt.epoch, receipt.position + 1):
                    return Fault(log, position, f"the archive contradicts {what}")
        return None

    def _note(self, record: Record) -> None:
        self._last = record.position
        order, found = record.order, self.found
        if order and isinstance(order.command, BeginEpoch) and not record.refusal:
            reason, dropped = order.command.reason, order.command.dropped
            restore = Restore(record.epoch, record.position, order.operator, reason, dropped)
            self._restores.append(restore)
            found.restores.append(str(restore))
        for event in record.events:
            if type(event) in _ENDINGS:
                found.round_over = True
            elif type(event) is WorldCreated:
                found.seed_commitment = seed_commitment(event.seed)
                for other in sorted(self._commitments - {found.seed_commitment}):
                    raise ChainError(1, f"the seed is not the one with the commitment {other}")
                found.seed_matches = bool(self._commitments)

    def _is_after_the_end(self, position: int) -> bool:
        """A finished world's log still grows, by refusals and by staff's housekeeping."""
        return self.found.round_over and position > self._last

    def _is_dropped(self, what: str, epoch: int, position: int) -> bool:
        restore = next((each for each in self._restores if each.epoch > epoch), None)
        if restore is None or position < restore.position:
            return False
        self._note_unproved(f"{what} was dropped by the restore that began epoch {restore.epoch}")
        return True

    def _note_unproved(self, what: str) -> None:
        self.found.unproved_count += 1
        if len(self.found.unproved) < MAX_LISTED:
            self.found.unproved.append(what)

    def _contradiction(self, position: int, what: str) -> Fault:
        if position > self._last:
            return Fault(
                WORLD_LOG, self._last + 1, f"the archive ends at {self._last}, before {what}"
            )
        return Fault(WORLD_LOG, position, f"the archive's records up to here contradict {what}")


def _require_as_shown(receipt: SavedReceipt, record: Record) -> None:
    """A true hash is no proof that the player was told the truth about its record."""
    # A frame does not say whose it is, and a hold's refusal names a record that is not its own.
    if receipt.events is None or receipt.type == "record":
        return
    if receipt.player is not None:
        shown = [seen for each in record.events if (seen := reports_of(each).get(receipt.player))]
        plain = _plain(shown)
        is_true = all(any(_says(each, event) for event in plain) for each in receipt.events)
    elif (order := record.order) and not (record.refusal or record.failure):
        is_true = _says(receipt.events, _plain(visible_events(record.events, sender_of(order))))
    else:
        is_true = False
    if not is_true or receipt.at_ms not in (None, record.at_ms):
        raise ChainError(record.position, "a saved receipt or report differs from its record")


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _says(saved: Any, recorded: Any) -> bool:
    """Whether all that was saved is on record. An event may have gained fields since."""
    if isinstance(saved, list) and isinstance(recorded, list):
        return len(saved) == len(recorded) and all(map(_says, saved, recorded))
    if isinstance(saved, dict) and isinstance(recorded, dict) and "type" in saved:
        return all(name in recorded and value == recorded[name] for name, value in saved.items())
    return bool(saved == recorded)
