"""A backup's folder: its generations, and the epochs that restores from it have been given."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import msgspec

from midgard_services.infra.nats_server.files import claim, one_at_a_time, write_private
from midgard_services.operations.backup.generation import BackupError, Generation

LOCK_FILE: Final = "backup.lock"
EPOCHS_FILE: Final = "epochs.json"
_GENERATION: Final = re.compile(r"generation-([0-9]{1,9})\.sqlite")


class BackupFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def generations(self) -> list[Path]:
        """Oldest first."""
        return [path for _, path in self._numbered()]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Have the folder to this process alone, creating it if it is new."""
        with self._explaining():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = claim(self.path / LOCK_FILE, f"The backup {self.path}")
        with lock:
            yield

    def begin_generation(self) -> Generation:
        last = max((number for number, _ in self._numbered()), default=0)
        return Generation.create(self.path / f"generation-{last + 1:04}.sqlite")

    def claim_epoch(self, origin: str, least: int) -> int:
        """An epoch for the world with this first hash, which no other restore from here gets.

        Raises `OSError` if the folder cannot be written to.
        """
        with one_at_a_time(self.path):
            given = self.epochs()
            given[origin] = max(least, given.get(origin, 0) + 1)
            write_private(self.path / EPOCHS_FILE, msgspec.json.encode(given))
        return given[origin]

    def epochs(self) -> dict[str, int]:
        path = self.path / EPOCHS_FILE
        try:
            return msgspec.json.decode(path.read_bytes(), type=dict[str, int])
        except FileNotFoundError:
            return {}
        except (msgspec.DecodeError, UnicodeError) as error:
            cure = "Delete it: only the epochs of earlier restores are then forgotten."
            raise BackupError(f"{path} is damaged ({error}). {cure}") from None

    def _numbered(self) -> list[tuple[int, Path]]:
        with self._explaining():
            matches = [(_GENERATION.fullmatch(path.name), path) for path in self.path.iterdir()]
        return sorted((int(found[1]), path) for found, path in matches if found)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BackupError(f"Cannot use {self.path} as a backup: {error.strerror}.") from None
