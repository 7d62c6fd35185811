"""A witness's folder: a file of checkpoints for each world, and the proof of each change."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import msgspec

from midgard_services.infra.nats_server.files import claim
from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import SavedCheckpoint, read_evidence


def checkpoints_file(folder: Path, world: str) -> Path:
    return folder / f"{world}.jsonl"


@contextmanager
def open_witness_state(folder: Path, world: str) -> Iterator["WitnessState"]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = claim(folder / f"{world}.lock", f"The witness's folder {folder}")
    except OSError as error:
        raise ToolError(f"Cannot keep a witness's state in {folder}: {error.strerror}.") from None
    with lock:
        yield WitnessState(checkpoints_file(folder, world))


class WitnessState:
    """`seen` has every checkpoint that was accepted, oldest first."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.seen: list[Checkpoint] = []
        if path.exists() and _drop_torn_line(path):
            self.seen = [each.checkpoint for each in read_evidence([path]).checkpoints]

    def add(self, checkpoint: Checkpoint, round_over: bool) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        saved = SavedCheckpoint(str(checkpoint.key), checkpoint.note, now, round_over)
        with self._path.open("ab") as file:
            file.write(msgspec.json.encode(saved) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.seen.append(checkpoint)

    def write_change(self, change: str, files: Mapping[str, bytes]) -> Path:
        """The folder is named after `change`, so looks that repeat it keep the first proof."""
        name = f"{self._path.stem}-change-{sha256(change.encode()).hexdigest()[:8]}"
        folder = self._path.with_name(name)
        if not folder.exists():
            draft = folder.with_name(f".{name}.part")
            draft.mkdir(exist_ok=True)
            for file, content in files.items():
                (draft / file).write_bytes(content)
            draft.rename(folder)
        return folder


def _drop_torn_line(path: Path) -> int:
    """Mend what a crash or an editor left at the file's end. Gives the file's length."""
    with path.open("r+b") as file:
        last = b""
        for line in file:
            last = line
        if last.endswith(b"}"):
            file.write(b"\n")
        elif last.startswith(b'{"key":') and not last.endswith(b"\n"):
            file.seek(-len(last), os.SEEK_END)
            file.truncate()
        return file.tell()
