"""One file of a backup: all that was copied from a broker while its history only grew.

It is an SQLite database, so a crash leaves it as of its last commit. Lines are only ever added.
A world's `Mark` says how far it, its holds and the accounts are complete together.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

from midgard_contracts.chain import EMPTY, Head, hash_of
from midgard_contracts.records import WORLD_LOG

FORMAT: Final = 1
_APPLICATION_ID: Final = int.from_bytes(b"MIDG")
_BUSY_WAIT_S: Final = 30
_OTHER_COPY: Final = "Name an earlier file of the backup, or another copy of this one."

_SCHEMA: Final = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE stretches (
    world TEXT, log TEXT, last INTEGER, hash TEXT NOT NULL, lines BLOB NOT NULL,
    PRIMARY KEY (world, log, last)
);
CREATE TABLE marks (
    world TEXT PRIMARY KEY, origin TEXT NOT NULL, epoch INTEGER NOT NULL,
    position INTEGER NOT NULL, hash TEXT NOT NULL, copied_us INTEGER NOT NULL,
    holds_sequence INTEGER NOT NULL, holds_seal TEXT NOT NULL
);
CREATE TABLE entries (
    bucket TEXT, key TEXT, value BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (bucket, key)
);
COMMIT;
"""


class BackupError(Exception):
    """A backup cannot be made or used. The message names the file and the cause."""


class Mark(NamedTuple):
    """`origin` is the hash of the world's first record, and `epoch` that of its order stream.

    All that was stored before the wall time `copied_us` is here. The holds' stream was read up to
    `holds_sequence`, a message with the digest `holds_seal`.
    """

    world: str
    origin: str
    epoch: int
    position: int
    hash: str
    copied_us: int
    holds_sequence: int
    holds_seal: str


class Generation:
    def __init__(self, path: Path, writing: bool = False) -> None:
        self.path = path
        with self._explaining():
            # Even a reader may have to undo what a crashed writer left half done.
            address = f"{path.absolute().as_uri()}?mode=rw"
            self._database = sqlite3.connect(address, _BUSY_WAIT_S, uri=True)
        try:
            self._require_format()
            if writing:
                # An erased account's name and password hash must not linger in free pages.
                self._run("PRAGMA secure_delete = ON")
                self._run("PRAGMA synchronous = EXTRA")
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path) -> Self:
        draft = path.with_name(f".{path.name}.part")
        try:
            os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
            database = sqlite3.connect(draft)
            try:
                database.executescript(_SCHEMA)
            finally:
                database.close()
            draft.rename(path)
        except (OSError, sqlite3.Error) as error:
            raise BackupError(f"Cannot write {path}: {error}.") from None
        return cls(path, writing=True)

    def close(self) -> None:
        self._database.close()

    def commit(self) -> None:
        with self._explaining():
            self._database.commit()

    def marks(self) -> dict[str, Mark]:
        marks = [Mark(*row) for row in self._run("SELECT * FROM marks ORDER BY world")]
        if any(tuple(map(type, mark)) != tuple(Mark.__annotations__.values()) for mark in marks):
            raise self._damage("its list of worlds cannot be read")
        return {mark.world: mark for mark in marks}

    def put_mark(self, mark: Mark) -> None:
        self._run("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *mark)

    def head(self, world: str, log: str) -> Head:
        """It is beyond the world's mark while a round of copying is under way."""
        query = "SELECT last, hash FROM stretches WHERE world = ? AND log = ? ORDER BY last DESC"
        found = self._run(f"{query} LIMIT 1", world, log)
        return Head(*found[0]) if found else EMPTY

    def hold_logs(self, world: str) -> list[str]:
        query = "SELECT DISTINCT log FROM stretches WHERE world = ? AND log != ? ORDER BY log"
        return [log for (log,) in self._run(query, world, WORLD_LOG)]

    def append(self, world: str, log: str, lines: Sequence[bytes], last: int) -> None:
        row = (world, log, last, hash_of(lines[-1]), zlib.compress(b"\n".join(lines)))
        self._run("INSERT INTO stretches VALUES (?, ?, ?, ?, ?)", *row)

    def lines(self, world: str, log: str) -> Iterator[bytes]:
        """A query for each stretch, so that a long reading never keeps the writer waiting."""
        query = "SELECT last, lines FROM stretches WHERE world = ? AND log = ? AND last > ?"
        after = 0
        while found := self._run(f"{query} ORDER BY last LIMIT 1", world, log, after):
            last, packed = found[0]
            try:
                lines = zlib.decompress(packed).split(b"\n")
            except (zlib.error, TypeError):
                lines = []
            if after + len(lines) != last:
                raise self._damage(
                    f"the log {log} of {world} cannot be read after position {after}"
                )
            yield from lines
            after = last

    def entries(self, bucket: str) -> dict[str, bytes]:
        rows = self._run("SELECT key, value, crc FROM entries WHERE bucket = ?", bucket)
        if any(type(value) is not bytes or crc != _crc(key, value) for key, value, crc in rows):
            raise self._damage(f"an entry of {bucket} does not match its checksum")
        return {key: value for key, value, _ in rows}

    def put_entry(self, bucket: str, key: str, value: bytes | None) -> None:
        if value is None:
            self._run("DELETE FROM entries WHERE bucket = ? AND key = ?", bucket, key)
        else:
            row = (bucket, key, value, _crc(key, value))
            self._run("REPLACE INTO entries VALUES (?, ?, ?, ?)", *row)

    def _require_format(self) -> None:
        if self._run("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise BackupError(f"{self.path} is not a file that `midgard backup` wrote.")
        [(found,)] = self._run("PRAGMA user_version")
        if found > FORMAT:
            raise BackupError(
                f"{self.path} has format {found}, and this release reads up to {FORMAT}."
                " Use a newer release."
            )

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._explaining():
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise BackupError(f"Cannot use {self.path}: {error}.") from None
        except (sqlite3.Error, UnicodeError) as error:
            raise self._damage(f"it is cut short, harmed or no backup ({error})") from None

    def _damage(self, cause: str) -> BackupError:
        return BackupError(f"{self.path} is damaged: {cause}. {_OTHER_COPY}")


def _crc(key: object, value: bytes) -> int:
    return zlib.crc32(f"{key}\n".encode() + value)
