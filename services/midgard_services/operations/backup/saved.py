"""Saved worlds, found in a backup's folder, in one of its files, or in an archive."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from operator import eq
from pathlib import Path
from typing import Final, Protocol

import msgspec
import structlog

from midgard_contracts.chain import ChainError, hash_of
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive import open_archive
from midgard_services.infra.transparency.keys import LOG_KEYS, LogKey
from midgard_services.operations.backup.folder import BackupFolder
from midgard_services.operations.backup.generation import BackupError, Generation, Mark

_SQLITE_MAGIC: Final = b"SQLite format 3\0"

logger = structlog.get_logger()


class SavedWorld(Protocol):
    name: str
    path: Path

    def lines(self) -> Iterator[bytes]:
        """Those of the world's log."""

    def hold_lines(self) -> Iterator[tuple[str, bytes]]:
        """Those of every hold, each with its log's name."""

    def entries(self, bucket: str) -> dict[str, bytes]:
        """What was saved of a bucket."""

    def log_key(self) -> LogKey | None:
        """The key that signs its checkpoints."""

    def records_beyond(self, position: int) -> int:
        """How many records of its latest known history a restore up to `position` drops."""

    def claim_epoch(self) -> int:
        """An epoch above all that this world is known to have had."""


def find_worlds(path: Path, stack: ExitStack) -> list[SavedWorld]:
    """Of a folder, each world as its newest complete copy has it. `stack` closes the files."""
    if path.is_dir():
        files = BackupFolder(path).generations()
        if not files:
            raise BackupError(f"{path} holds no backup. Name the folder given to `backup --to`.")
    elif _is_generation(path):
        files = [path]
    else:
        return [_Archived(path)]
    found: dict[str, _BackedUp] = {}
    for file in reversed(files):
        try:
            generation = stack.enter_context(closing(Generation(file)))
            marks = [mark for mark in generation.marks().values() if mark.position]
        except BackupError as error:
            if not found:
                raise
            logger.warning("older_generation_ignored", cause=str(error))
            continue
        for mark in marks:
            found.setdefault(mark.world, _BackedUp(generation, mark)).note_older(file, mark)
    if not found:
        raise BackupError(f"{path} holds no complete copy of a world. Run `midgard backup` again.")
    return [found[name] for name in sorted(found)]


def _is_generation(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise BackupError(f"{path} must be read more than once. Name a file, not a pipe.")
    try:
        with path.open("rb") as file:
            return path.suffix == ".sqlite" or file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror}.") from None


class _BackedUp:
    def __init__(self, generation: Generation, mark: Mark) -> None:
        self.name = mark.world
        self.path = generation.path
        self._generation = generation
        self._mark = mark
        self._namesake: Path | None = None

    def note_older(self, file: Path, mark: Mark) -> None:
        if mark.origin != self._mark.origin:
            self._namesake = self._namesake or file

    def lines(self) -> Iterator[bytes]:
        # A server that starts on an emptied disk makes a new world, and the backup follows it.
        if self._namesake:
            raise BackupError(
                f"{self._namesake} and {self.path} hold different worlds named {self.name}."
                " Give --from the file that you mean."
            )
        mark, count, line = self._mark, 0, b""
        for line in islice(self._generation.lines(self.name, WORLD_LOG), max(0, mark.position)):
            count += 1
            yield line
        if (count, hash_of(line)) != (mark.position, mark.hash):
            raise ChainError(count + 1, f"the log should end at {mark.position}:{mark.hash}")

    def hold_lines(self) -> Iterator[tuple[str, bytes]]:
        for log in self._generation.hold_logs(self.name):
            yield from ((log, line) for line in self._generation.lines(self.name, log))

    def entries(self, bucket: str) -> dict[str, bytes]:
        return self._generation.entries(bucket)

    def log_key(self) -> LogKey | None:
        stored = self._generation.entries(LOG_KEYS).get(self.name)
        return msgspec.json.decode(stored, type=LogKey) if stored else None

    def records_beyond(self, position: int) -> int:
        """A later generation beside this one holds the history that the players saw last."""
        files = BackupFolder(self.path.parent).generations()
        for file in reversed(files[files.index(self.path) + 1 :] if self.path in files else []):
            with suppress(BackupError), closing(Generation(file)) as later:
                mark = later.marks().get(self.name)
                if mark and mark.origin == self._mark.origin:
                    kept = islice(self.lines(), min(position, mark.position))
                    return mark.position - sum(map(eq, kept, later.lines(self.name, WORLD_LOG)))
        return self._mark.position - position

    def claim_epoch(self) -> int:
        folder, origin = BackupFolder(self.path.parent), self._mark.origin
        epochs = [self._mark.epoch, folder.epochs().get(origin, 0)]
        for file in folder.generations():
            with suppress(BackupError), closing(Generation(file)) as generation:
                marks = generation.marks().values()
                epochs += [m.epoch for m in marks if m.origin == origin or m.world == self.name]
        try:
            return folder.claim_epoch(origin, max(epochs) + 1)
        except OSError as error:
            logger.warning("epoch_not_noted", folder=str(folder.path), cause=error.strerror)
            return max(epochs) + 1


class _InEpoch(msgspec.Struct):
    epoch: int


class _Archived:
    def __init__(self, path: Path) -> None:
        self.path = path
        with open_archive(path) as archive:
            self.name = archive.world

    def lines(self) -> Iterator[bytes]:
        with open_archive(self.path) as archive:
            yield from (line for log, line in archive.entries() if log == WORLD_LOG)

    def hold_lines(self) -> Iterator[tuple[str, bytes]]:
        with open_archive(self.path) as archive:
            yield from (entry for entry in archive.entries() if entry[0] != WORLD_LOG)

    def entries(self, bucket: str) -> dict[str, bytes]:
        return {}

    def log_key(self) -> LogKey | None:
        return None

    def records_beyond(self, position: int) -> int:
        """As far as they can be read."""
        count = 0
        with suppress(ChainError):
            for _ in islice(self.lines(), position, None):
                count += 1
        return count

    def claim_epoch(self) -> int:
        """What lies beyond the cut counts too, as far as it can be read."""
        epoch, decode = 0, msgspec.json.Decoder(_InEpoch).decode
        with suppress(ChainError, msgspec.DecodeError, UnicodeError):
            for line in self.lines():
                epoch = max(epoch, decode(line).epoch)
        return epoch + 1
