"""Snapshots on local disk, so that an audit or a dispute tool need not start at the first record.

They only save time, so a file that cannot be written or read is skipped. They contain the world's
seed, so only their owner may read them.
"""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal, NamedTuple

from midgard_contracts.chain import hash_of
from midgard_contracts.state import snapshot
from midgard_contracts.state.world import World
from midgard_services.infra.snapshots import Snapshot

# The variable and the default folder keep the names that the first release gave them.
VARIABLE: Final = "MIDGARD_CHECKPOINTS"
MAX_PER_LOG: Final = 32
MAX_BYTES: Final = 512 * 1024 * 1024

# The dispute tools save `folded` snapshots. An audit resumes only from those that it `verified`.
Kind = Literal["folded", "verified"]

_NAME: Final = re.compile(r"([0-9a-f]{16})-(\d+)-(\d+)-(-?\d+)-([0-9a-f]{64})\.(folded|verified)")


class SnapshotFile(NamedTuple):
    """A saved snapshot. It fits any log whose record at `position` has this `hash`."""

    position: int
    at_ms: int
    wall_us: int
    hash: str
    path: Path

    def fits(self, line: bytes | None) -> bool:
        """Compare with the log's line at `position`, and delete the file if they differ."""
        if line and hash_of(line) != self.hash:
            self.discard()
            return False
        return line is not None

    def load(self) -> Snapshot | None:
        try:
            loaded = Snapshot.from_stored(self.path.read_bytes())
        except (OSError, snapshot.SnapshotError):
            loaded = None
        if loaded is None or loaded.world.hash != self.hash:
            self.discard()
            return None
        with suppress(OSError):
            os.utime(self.path)
        return loaded

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def default_folder() -> Path | None:
    """The folder for snapshots, or None if the user has switched them off."""
    if given := os.environ.get(VARIABLE):
        return None if given == "off" else Path(given)
    cache = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (cache if cache.is_absolute() else Path.home() / ".cache") / "midgard" / "checkpoints"


class SnapshotFolder:
    """The snapshots of one kind, for logs whose first record has the hash `first_hash`."""

    def __init__(self, folder: Path | None, first_hash: str, kind: Kind) -> None:
        self._folder = folder
        self._log = first_hash[:16]
        self._kind = kind

    def latest_first(self) -> list[SnapshotFile]:
        found = [
            SnapshotFile(int(name[2]), int(name[3]), int(name[4]), name[5], path)
            for path, name in self._files()
            if (name[1], name[6]) == (self._log, self._kind)
        ]
        return sorted(found, reverse=True)

    def save(self, world: World, extra: bytes = b"") -> None:
        if self._folder is None:
            return
        stamp = f"{world.position}-{world.now_ms}-{world.wall_us}-{world.hash}"
        path = self._folder / f"{self._log}-{stamp}.{self._kind}"
        with suppress(OSError):
            if self._kind == "folded" and path.exists():
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=self._folder, suffix=".part")
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(snapshot.pack(snapshot.encode_snapshot(world, extra)))
                Path(draft).replace(path)
            finally:
                Path(draft).unlink(missing_ok=True)
            self._thin_out()
            self._evict()

    def _thin_out(self) -> None:
        """Delete those that leave the shortest gap, so that the rest stay spread over the log."""
        kept = self.latest_first()
        while len(kept) > MAX_PER_LOG:
            positions = [*(each.position for each in kept), 0]
            index = min(range(1, len(kept)), key=lambda i: positions[i - 1] - positions[i + 1])
            kept.pop(index).discard()

    def _evict(self) -> None:
        """Delete the least recently used snapshots, of any log, until the rest fit `MAX_BYTES`."""
        files = [(path.stat(), path) for path, _ in self._files()]
        size = 0
        for status, path in sorted(files, key=lambda each: -each[0].st_mtime):
            size += status.st_size
            if size > MAX_BYTES:
                path.unlink(missing_ok=True)

    def _files(self) -> list[tuple[Path, re.Match[str]]]:
        try:
            paths = list(self._folder.iterdir()) if self._folder else []
        except OSError:
            return []
        return [(path, name) for path in paths if (name := _NAME.fullmatch(path.name))]
