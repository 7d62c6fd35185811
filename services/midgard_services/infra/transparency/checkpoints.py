"""What a world's key signs: checkpoints (c2sp.org/tlog-checkpoint), and the handover to a new key.

The key's name holds the commitment to the seed, so every checkpoint repeats that commitment. A log
may never sign two trees that disagree, so each epoch after the first has an origin of its own.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Final, NamedTuple, Self

from midgard_contracts.commitment import seed_commitment
from midgard_services.infra.transparency.merkle import TreeHead
from midgard_services.infra.transparency.notes import NoteError, Signer, VerifierKey

_NUMBER: Final = "[1-9][0-9]{0,15}"
_AFTER_NAME: Final = re.compile(rf"(?:/epoch/({_NUMBER}))?\n({_NUMBER})\n([A-Za-z0-9+/]{{43}}=)\n")
_HANDOVER: Final = "The next key of this Midgard log is:\n"


def log_name(world: str, seed: str) -> str:
    return f"midgard/{world}/{seed_commitment(seed)}"


def commitment_in(key: VerifierKey) -> str:
    return key.name.rpartition("/")[2]


def sign_checkpoint(signer: Signer, epoch: int, head: TreeHead) -> str:
    origin = signer.key.name + (f"/epoch/{epoch}" if epoch > 1 else "")
    return signer.sign(f"{origin}\n{head.size}\n{b64encode(head.root).decode()}\n")


class Checkpoint(NamedTuple):
    """A signed `note` whose signature has been checked, and what it says."""

    key: VerifierKey
    note: str
    epoch: int
    head: TreeHead

    @classmethod
    def open(cls, note: str, key: VerifierKey) -> Self:
        text = key.open(note)
        if not (text.startswith(key.name) and (found := _AFTER_NAME.match(text, len(key.name)))):
            raise NoteError(f"it is not a checkpoint of the log {key.name}")
        return cls(key, note, int(found[1] or 1), TreeHead(int(found[2]), b64decode(found[3])))


def sign_handover(old: Signer, new: VerifierKey) -> str:
    return old.sign(f"{_HANDOVER}{new}\n")


def is_handed_over(old: VerifierKey, new: VerifierKey, handovers: Iterable[str]) -> bool:
    """Whether these notes, oldest first, lead from one key to the other."""
    for note in handovers:
        with suppress(NoteError):
            if old != new and (text := old.open(note)).startswith(_HANDOVER):
                old = VerifierKey.parse(text.removeprefix(_HANDOVER))
    return old == new
