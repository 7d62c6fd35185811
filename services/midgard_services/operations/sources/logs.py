"""The interface of an open source of logs, and its implementation for archives."""

from collections.abc import Generator
from contextlib import closing, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import Protocol

from midgard_contracts.chain import ChainError, ChainReader, Link
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive import Archive, ArchiveError, open_archive


class Logs(Protocol):
    """Logs that can be read many times. The world's log ends at the same record each time."""

    world: str

    def entries(self) -> Generator[tuple[str, bytes], None, None]:
        """Yield each stored line of the world and its holds, with the name of its log."""

    def lines_after(self, position: int) -> Generator[bytes, None, None]:
        """Yield the lines of the world's log that follow `position`."""

    def share_read(self) -> float | None:
        """How far the latest reading has got, from 0 to 1."""

    def locate(self, log: str, position: int, cause: str) -> str:
        """Prefix an error's `cause` with the record's place in its file, if it has one."""


class ArchiveLogs:
    def __init__(self, path: Path, archive: Archive) -> None:
        self.world = archive.world
        self._path = path
        self._archive = archive
        self._is_fresh = True

    def entries(self) -> Generator[tuple[str, bytes], None, None]:
        is_fresh, self._is_fresh = self._is_fresh, False
        if not (is_fresh or self._path.is_file()):
            raise ArchiveError(f"{self._path} must be read twice. Name a file, not a pipe.")
        with nullcontext(self._archive) if is_fresh else open_archive(self._path) as self._archive:
            yield from self._archive.entries()

    def lines_after(self, position: int) -> Generator[bytes, None, None]:
        """Skipped lines still have their hashes checked, so a cached snapshot hides no damage."""
        passed, count = ChainReader(Link), 0
        with closing(self.entries()) as entries:
            for log, line in entries:
                if log == WORLD_LOG:
                    count += 1
                    # Check the first line that is yielded too. The caller only compares it with its
                    # snapshot, and does not verify it.
                    if position and count <= position + 1:
                        passed.read(line)
                    if count > position:
                        yield line

    def share_read(self) -> float | None:
        return self._archive.share_read()

    def locate(self, log: str, position: int, cause: str) -> str:
        if cause.startswith(f"{self._path}, line ") or not self._path.is_file():
            return cause
        with open_archive(self._path) as archive, suppress(ChainError):
            lines = (archive.line_number for name, _ in archive.entries() if name == log)
            if number := next(islice(lines, position - 1, None), None):
                return f"{self._path}, line {number}: {cause}"
        return cause
