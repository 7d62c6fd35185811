"""Locks and atomic writes, for files that several processes may reach at once.

The locks are flock(2) locks. The kernel drops one when its holder dies, so none goes stale.
"""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from midgard_services.infra.nats_server.errors import BrokerError


class InUseError(BrokerError):
    """Another process holds the lock."""


def write_private(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replace a file in one durable step, without anyone else ever being able to read it."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def open_lock(path: Path) -> BinaryIO:
    """Open a lock file without locking it. Child processes do not inherit it."""
    return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)


def try_lock(file: BinaryIO, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return not try_lock(file, fcntl.LOCK_SH)
    except (FileNotFoundError, NotADirectoryError):
        return False


def claim(path: Path, what: str) -> BinaryIO:
    """Lock `path` until the returned file is closed, or say which process is using `what`."""
    file = open_lock(path)
    try:
        if not try_lock(file):
            pid = file.read(20).decode(errors="replace").strip()
            holder = f"process {pid}" if pid.isdecimal() else "another process"
            raise InUseError(f"{what} is in use by {holder}. Stop it, or choose another folder.")
        file.truncate()
        file.write(b"%d\n" % os.getpid())
    except BaseException:
        file.close()
        raise
    return file


@contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    """Wait until no other process is inside this block for the same folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
