"""A world's Merkle tree in a file, from which any proof takes a few reads.

The tree is cut into tiles of 256 hashes. A tile of level 0 holds records' hashes, and a tile of
any other level holds the roots of the tiles below it. Only full tiles are stored, and they never
change. The unfinished tile of each level is in memory, and is worked out again at a start.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Final

from midgard_services.infra.transparency.merkle import leaf_hash, perfect_root

TILE_HEIGHT: Final = 8
TILE_WIDTH: Final = 2**TILE_HEIGHT

_HASH_BYTES: Final = 32
_CACHED_SUBTREES: Final = 8_192
# A crash may lose the last tiles, which costs only the time to read their records again.
_SCHEMA: Final = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS tiles (
    level INTEGER, number INTEGER, hashes BLOB NOT NULL, crc INTEGER NOT NULL,
    PRIMARY KEY (level, number)
);
"""


class TreeFileError(Exception):
    """The file is damaged, or cannot be used."""


class TreeFile:
    """Each tile has a checksum, since a signature on a wrong root would look like cheating."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.subtree = lru_cache(_CACHED_SUBTREES)(self._subtree)
        with self._explaining():
            self._database = sqlite3.connect(path)
        try:
            with self._explaining():
                self._database.executescript(_SCHEMA)
                last = self._database.execute("SELECT max(number) + 1 FROM tiles WHERE level = 0")
                self.size: int = int(last.fetchone()[0] or 0) * TILE_WIDTH
            self._unfinished = self._unfinished_tiles()
        except TreeFileError:
            self.close()
            raise

    @staticmethod
    def remove(path: Path) -> None:
        for suffix in ("-wal", "-shm", ""):
            path.with_name(path.name + suffix).unlink(missing_ok=True)

    def close(self) -> None:
        self._database.close()

    def extend(self, record_hashes: Iterable[str]) -> None:
        for record_hash in record_hashes:
            self._unfinished[0].append(bytes.fromhex(record_hash))
            self.size += 1
            if self.size % TILE_WIDTH == 0:
                with self._explaining(), self._database:
                    self._finish_tile(0)

    def record_hash(self, position: int) -> str:
        return self._entries(0, position - 1, 1)[0].hex()

    def _subtree(self, height: int, index: int) -> bytes:
        level, height_in_tile = divmod(height, TILE_HEIGHT)
        count = 1 << height_in_tile
        return _root_over(level, self._entries(level, index * count, count))

    def _entries(self, level: int, first: int, count: int) -> list[bytes]:
        number, start = divmod(first, TILE_WIDTH)
        is_full = number < self._full_tiles(level)
        return (self._tile(level, number) if is_full else self._unfinished[level])[start:][:count]

    def _full_tiles(self, level: int) -> int:
        return self.size >> TILE_HEIGHT * (level + 1)

    def _finish_tile(self, level: int) -> None:
        entries, self._unfinished[level] = self._unfinished[level], []
        number, root = self._full_tiles(level) - 1, _root_over(level, entries)
        hashes = b"".join([*entries, root])
        row = (level, number, hashes, _crc(level, number, hashes))
        self._database.execute("INSERT INTO tiles VALUES (?, ?, ?, ?)", row)
        if level + 1 == len(self._unfinished):
            self._unfinished.append([])
        self._unfinished[level + 1].append(root)
        if len(self._unfinished[level + 1]) == TILE_WIDTH:
            self._finish_tile(level + 1)

    def _unfinished_tiles(self) -> list[list[bytes]]:
        tiles: list[list[bytes]] = [[]]
        while full := self._full_tiles(level := len(tiles) - 1):
            numbers = range(full - full % TILE_WIDTH, full)
            tiles.append([self._tile(level, number)[-1] for number in numbers])
        return tiles

    def _tile(self, level: int, number: int) -> list[bytes]:
        """A stored tile's hashes, followed by its root."""
        query = "SELECT CAST(hashes AS BLOB), crc FROM tiles WHERE level = ? AND number = ?"
        with self._explaining():
            hashes, crc = self._database.execute(query, (level, number)).fetchone() or (b"", 0)
        if not hashes or crc != _crc(level, number, hashes):
            raise TreeFileError(f"{self._path}: the tile {number} of level {level} is damaged")
        return [hashes[at : at + _HASH_BYTES] for at in range(0, len(hashes), _HASH_BYTES)]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError) as error:
            raise TreeFileError(f"{self._path}: {error}") from None


def _root_over(level: int, entries: list[bytes]) -> bytes:
    return perfect_root(entries if level else [leaf_hash(entry.hex()) for entry in entries])


def _crc(level: int, number: int, hashes: bytes) -> int:
    return zlib.crc32(hashes, zlib.crc32(b"%d %d" % (level, number)))
