"""A witness: it asks a server to prove that each checkpoint continues the one before."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Final, Literal, NamedTuple

import msgspec

from midgard_services.infra.transparency.checkpoints import (
    Checkpoint,
    commitment_in,
    is_handed_over,
)
from midgard_services.infra.transparency.notes import VerifierKey
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import Evidence, SavedReceipt
from midgard_services.operations.proofs.public_log import PublicLog, Restore, ServerError
from midgard_services.operations.proofs.witness_state import WitnessState

# Of another's checkpoints, only the latest are checked. Those cover the ones before them.
MAX_COMPARED: Final = 20

Verdict = Literal["consistent", "declared_change", "undeclared_change"]


class Finding(msgspec.Struct, frozen=True):
    """What one look showed. `evidence` is the folder that holds the proof of a change."""

    verdict: Verdict
    epoch: int
    size: int
    key: str
    detail: str
    notes: list[str] = []
    evidence: str | None = None


class _Loss(NamedTuple):
    """Something that was seen `before` and is not in the log that is served now."""

    before: Checkpoint | SavedReceipt
    verdict: Verdict
    detail: str


class Witness:
    """It trusts the first key that it sees, unless it is given a `trusted` one."""

    def __init__(self, log: PublicLog, state: WitnessState, trusted: VerifierKey | None) -> None:
        self._log = log
        self._state = state
        self._trusted = trusted
        self._restores: tuple[Checkpoint, list[Restore]] | None = None

    async def look(self, others: Sequence[Evidence] = ()) -> Finding:
        """After an undeclared change nothing is accepted, so every later look reports it too."""
        seen = self._state.seen
        last = seen[-1] if seen else None
        new = await self._log.checkpoint(last.key if last else None)
        losses = [await self._loss_among(seen, new)]
        for evidence in others:
            losses += await self._compare(evidence, new)
        facts = await self._log.facts(new.head.size)
        if facts.seed_commitment != commitment_in(new.key):
            detail = "The seed commitment that the world shows is not the one that it has signed."
            losses.insert(0, _Loss(new, "undeclared_change", detail))
        loss = max(filter(None, losses), key=_is_undeclared, default=None)
        if loss and _is_undeclared(loss):
            return await self._report(loss, new, [])
        notes = [*await self._restore_notes(last, new), *await self._key_notes(last, new, loss)]
        finding = await self._report(loss, new, notes)
        if new != last and not await self._is_stranger(last, new):
            self._state.add(new, round_over=facts.ended_ms is not None)
        return finding

    async def _compare(self, others: Evidence, new: Checkpoint) -> list[_Loss | None]:
        """Hold what somebody else was shown against what this witness is shown."""
        theirs = sorted((each.checkpoint for each in others.checkpoints), key=_age)
        counts = range(len(theirs), 0, -1)[:MAX_COMPARED]
        losses = [await self._loss_among(theirs[:count], new) for count in counts]
        return losses + [await self._loss_of_receipt(each, new) for each in others.receipts]

    async def _loss_among(self, seen: list[Checkpoint], new: Checkpoint) -> _Loss | None:
        if not seen or await self._continues(seen[-1], new):
            return None
        last = seen[-1]
        if last.key.name != new.key.name:
            detail = "The server signs for a world with another seed, under the same name."
            return _Loss(last, "undeclared_change", detail)
        kept = await self._kept_since(last.epoch, new)
        if kept is None or last.head.size <= kept:
            return _Loss(last, "undeclared_change", _how_it_differs(last, new))
        # A restore excuses only the records after its cut.
        earlier = await self._latest_kept(seen, new)
        if earlier and not await self._continues(earlier, new):
            return _Loss(earlier, "undeclared_change", _how_it_differs(earlier, new))
        proved = f"up to {earlier.head.size}" if earlier else "for none of them"
        detail = (
            f"A declared restore has dropped the records {kept + 1} to {last.head.size}, which had"
            f" been signed. That the earlier records are unchanged is proved {proved}."
        )
        return _Loss(last, "declared_change", detail)

    async def _loss_of_receipt(self, receipt: SavedReceipt, new: Checkpoint) -> _Loss | None:
        if await self._log.includes(receipt.position, receipt.hash, new.head):
            return None
        kept, record = await self._kept_since(receipt.epoch, new), f"record {receipt.position}"
        if kept is not None and receipt.position > kept:
            detail = f"A declared restore has dropped {record}, for which there is a receipt."
            return _Loss(receipt, "declared_change", detail)
        return _Loss(receipt, "undeclared_change", f"The log lacks {record} as its receipt has it.")

    async def _continues(self, old: Checkpoint, new: Checkpoint) -> bool:
        return old.key.name == new.key.name and await self._log.extends(old.head, new.head)

    async def _latest_kept(self, seen: list[Checkpoint], new: Checkpoint) -> Checkpoint | None:
        for checkpoint in reversed(seen):
            kept = await self._kept_since(checkpoint.epoch, new)
            if kept is None or checkpoint.head.size <= kept:
                return checkpoint
        return None

    async def _kept_since(self, epoch: int, new: Checkpoint) -> int | None:
        """How many records the restores after an epoch claim to have kept, if there were any."""
        return min((each.position - 1 for each in await self._since(epoch, new)), default=None)

    async def _since(self, epoch: int, new: Checkpoint) -> list[Restore]:
        if new.epoch <= epoch:
            return []
        if not (self._restores and self._restores[0] == new):
            self._restores = new, await self._log.restores(new.head.size)
        return [each for each in self._restores[1] if epoch < each.epoch <= new.epoch]

    async def _restore_notes(self, last: Checkpoint | None, new: Checkpoint) -> Iterable[str]:
        return map(str, await self._since(last.epoch if last else 1, new))

    async def _key_notes(
        self, last: Checkpoint | None, new: Checkpoint, loss: _Loss | None
    ) -> list[str]:
        if await self._is_stranger(last, new):
            cause = (
                "The log is signed by a key that no trusted key has handed over to. If its operator"
                f" confirms the key, give it once as --key '{new.key}'."
            )
            if loss is None:
                raise ToolError(cause)
            return [cause]
        return [f"The key is now {new.key}."] if last is None or last.key != new.key else []

    async def _is_stranger(self, last: Checkpoint | None, new: Checkpoint) -> bool:
        trusted = self._trusted or (last or new).key
        if trusted == new.key:
            return False
        return not is_handed_over(trusted, new.key, await self._log.handovers())

    async def _report(self, loss: _Loss | None, new: Checkpoint, notes: list[str]) -> Finding:
        verdict: Verdict = "consistent"
        detail, folder = "The log has only grown.", None
        if loss:
            verdict, detail, folder = loss.verdict, loss.detail, await self._write(loss, new)
        elif not self._state.seen:
            detail = "This is the first checkpoint that this witness has seen."
        return Finding(verdict, new.epoch, new.head.size, str(new.key), detail, notes, folder)

    async def _write(self, loss: _Loss, new: Checkpoint) -> str:
        before, files = loss.before, _files_of("after", new)
        if isinstance(before, Checkpoint):
            files |= _files_of("before", before)
            name, position = before.note, before.head.size
        else:
            files["receipt.json"] = msgspec.json.encode(before)
            name, position = before.hash, before.position
        if position <= new.head.size:
            # It shows what the new log has in that place, even after the server is gone.
            with suppress(ServerError):
                proof = await self._log.inclusion_proof(position, new.head.size)
                files["proof.json"] = msgspec.json.encode(proof)
        return str(self._state.write_change(f"{name} {loss.verdict} {new.epoch}", files))


def _is_undeclared(loss: _Loss) -> bool:
    return loss.verdict == "undeclared_change"


def _age(checkpoint: Checkpoint) -> tuple[int, int]:
    return checkpoint.epoch, checkpoint.head.size


def _how_it_differs(old: Checkpoint, new: Checkpoint) -> str:
    if new.head.size < old.head.size:
        return f"The log had {old.head.size} records, and now has only {new.head.size}."
    return f"The first {old.head.size} records are not those that were signed before."


def _files_of(name: str, checkpoint: Checkpoint) -> dict[str, bytes]:
    key = f"{checkpoint.key}\n".encode()
    return {f"{name}.checkpoint": checkpoint.note.encode(), f"{name}.key": key}
