"""Keep two servers from ever sharing a store.

A server gets a locked file as its standard input. The lock is taken before the process exists,
and the kernel drops it when the process ends, even if nobody reaps it. So the file is locked
exactly while a server runs on the folder, whatever became of its owner or its pid.
"""

import asyncio
import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import structlog

from midgard_services.infra.nats_server.config import PID_FILE
from midgard_services.infra.nats_server.errors import BrokerError
from midgard_services.infra.nats_server.files import is_locked, open_lock, try_lock

log = structlog.get_logger()

LOCK_FILE = "server.lock"
POLL_SECONDS = 0.005
STOP_SECONDS = 10  # a server's time to obey each signal


def server_is_running(folder: Path) -> bool:
    return is_locked(folder / LOCK_FILE)


async def take_server_lock(folder: Path) -> BinaryIO:
    """The locked file for a new server, after stopping one that an earlier run left behind."""
    lock = open_lock(folder / LOCK_FILE)
    try:
        for stop in (signal.SIGTERM, signal.SIGKILL):
            if await _vacate(folder, lock, stop):
                # From here on, a pid file can only be the work of the lock's holder.
                (folder / PID_FILE).unlink(missing_ok=True)
                return lock
        raise BrokerError(
            f"A nats-server from an earlier run still uses {folder}, and could not be stopped. "
            f"Stop the process that has {folder / LOCK_FILE} open."
        )
    except BaseException:
        lock.close()
        raise


async def _vacate(folder: Path, lock: BinaryIO, stop: signal.Signals) -> bool:
    deadline = time.monotonic() + STOP_SECONDS
    signalled = False
    while not try_lock(lock):
        if time.monotonic() > deadline:
            return False
        if not signalled and (pid := _holder(folder)):
            log.warning("stopping a broker left by an earlier run", pid=pid, signal=stop.name)
            with suppress(ProcessLookupError):
                os.kill(pid, stop)
            signalled = True
        await asyncio.sleep(POLL_SECONDS)
    return True


def _holder(folder: Path) -> int | None:
    """The pid of the server that holds the lock, once it has got as far as writing it down."""
    try:
        pid = int((folder / PID_FILE).read_text())
        # A pid that was written in another container names some other process in this one.
        if Path("/proc/self/fd").exists() and not (folder / LOCK_FILE).samefile(
            f"/proc/{pid}/fd/0"
        ):
            return None
    except (OSError, ValueError):
        return None
    return pid if pid > 0 else None
