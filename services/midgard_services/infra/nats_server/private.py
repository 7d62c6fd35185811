"""Run and supervise a nats-server that only this user can reach."""

import asyncio
import os
import secrets
import time
from asyncio.subprocess import Process
from contextlib import AbstractContextManager, AsyncExitStack, suppress
from pathlib import Path
from typing import Self

import msgspec
import structlog

from midgard_services.infra.nats_server import config
from midgard_services.infra.nats_server.binary import Binary, find_binary
from midgard_services.infra.nats_server.errors import BrokerError, explain_os_errors
from midgard_services.infra.nats_server.files import claim, write_private
from midgard_services.infra.nats_server.serverlock import (
    POLL_SECONDS,
    STOP_SECONDS,
    server_is_running,
    take_server_lock,
)
from midgard_services.infra.nats_server.write_errors import (
    STOPS_WRITING_SINCE,
    until_restart_would_help,
)

log = structlog.get_logger()

OWNER_LOCK_FILE = "owner.lock"
URL_FILE = "url"
OUTPUT_FILE = "nats.out"  # what the server says outside its log: a bad setting, a panic
START_SECONDS = 300  # after a crash, the server reads its whole store before it listens
FIRST_RESTART_SECONDS = 0.05
SLOWEST_RESTART_SECONDS = 5.0
LAST_WORDS_BYTES = 500


class _Ports(msgspec.Struct):
    nats: tuple[str]


def running_url(folder: Path) -> str | None:
    """The URL, password included, of the server that is up on this folder now, if one is."""
    with explain_os_errors(f"Cannot read {folder}", "Run as the user who owns it."):
        if server_is_running(folder):
            with suppress(FileNotFoundError):
                return (folder / URL_FILE).read_text()
    return None


class PrivateBroker:
    """A JetStream server on loopback that stores under `folder`, for an `async with` block.

    If the server dies or stops writing, it is started again at the same URL, so clients need only
    reconnect.
    """

    NAME = "broker"
    USER = config.USER
    SYNCS = True

    _binary: Binary
    _process: Process

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._password = secrets.token_hex(24)
        self._port = config.ANY_PORT
        self._cleanup = AsyncExitStack()

    @property
    def url(self) -> str:
        """Where clients connect. It holds the password, so keep it out of logs."""
        return self._url_for(self.USER)

    @property
    def pid(self) -> int:
        """The server's process id, which changes when it is started again."""
        return self._process.pid

    async def __aenter__(self) -> Self:
        self._binary = await asyncio.to_thread(find_binary)
        async with AsyncExitStack() as cleanup:
            with self._explaining_os_errors():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._folder.chmod(0o700)
                # Without this, a second owner would take a live owner's server for a left-over.
                owner = claim(self._folder / OWNER_LOCK_FILE, f"The broker folder {self._folder}")
            cleanup.enter_context(owner)
            await self._start()
            cleanup.push_async_callback(self._stop)
            cleanup.push_async_callback(_cancel, asyncio.create_task(self._supervise()))
            if self._binary.version >= STOPS_WRITING_SINCE:
                watching = asyncio.create_task(self._restart_after_write_errors())
                cleanup.push_async_callback(_cancel, watching)
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    def _url_for(self, user: str) -> str:
        return f"nats://{user}:{self._password}@{config.HOST}:{self._port}"

    async def _restart_after_write_errors(self) -> None:
        while True:
            await until_restart_would_help(self._url_for(config.SYSTEM_USER), self._folder)
            await _end(self._process)

    async def _supervise(self) -> None:
        pause = FIRST_RESTART_SECONDS
        while True:
            up_since = time.monotonic()
            status = await self._process.wait()
            if time.monotonic() - up_since > SLOWEST_RESTART_SECONDS:
                pause = FIRST_RESTART_SECONDS
            log.error(f"the {self.NAME} is down", status=status, last_words=self._last_words())
            await asyncio.sleep(pause)
            pause = min(2 * pause, SLOWEST_RESTART_SECONDS)
            try:
                await self._start()
            except BrokerError as error:
                log.error("could not start the broker again; will retry", cause=str(error))

    async def _start(self) -> None:
        with self._explaining_os_errors():
            await self._spawn()
            try:
                self._port = await self._listening_port()
                write_private(self._folder / URL_FILE, self.url.encode())
            except BaseException:
                await self._stop()
                raise
        version = str(self._binary.version)
        log.info(f"{self.NAME} started", pid=self.pid, port=self._port, version=version)

    async def _spawn(self) -> None:
        folder = self._folder
        with await take_server_lock(folder) as lock:
            self._clear_earlier_run()
            settings = config.write_config(
                folder, self._binary.version, self._port, self._users(), self.SYNCS
            )
            with (folder / OUTPUT_FILE).open("wb") as output:
                self._process = await asyncio.create_subprocess_exec(
                    *map(str, [self._binary.path, "--config", settings]),
                    cwd=folder,
                    stdin=lock,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,  # Ctrl-C must not stop it before its clients
                )

    def _users(self) -> str:
        """The part of the configuration that says who may connect."""
        return config.one_user(self._password)

    def _clear_earlier_run(self) -> None:
        # An old server rotates its log, but never deletes the rotated files.
        surplus_logs = sorted(self._folder.glob(f"{config.LOG_FILE}.*"))[: 1 - config.LOG_FILES]
        for path in [
            self._folder / URL_FILE,
            *self._folder.glob(config.PORTS_FILES),
            *surplus_logs,
        ]:
            path.unlink(missing_ok=True)

    async def _listening_port(self) -> int:
        deadline = time.monotonic() + START_SECONDS
        while self._process.returncode is None and time.monotonic() < deadline:
            for path in self._folder.glob(config.PORTS_FILES):
                with suppress(msgspec.DecodeError):  # not fully written yet
                    [address] = msgspec.json.decode(path.read_bytes(), type=_Ports).nats
                    return int(address.rpartition(":")[2])
            await asyncio.sleep(POLL_SECONDS)
        status = self._process.returncode
        fate = f"was not ready in {START_SECONDS} s" if status is None else f"exited with {status}"
        raise BrokerError(
            f"{self._binary.path} {fate}: {self._last_words()!r}. "
            f"See {self._folder / config.LOG_FILE} for what to put right."
        )

    async def _stop(self) -> None:
        await _end(self._process)
        with suppress(OSError):  # a URL that stays behind is ignored, as no server holds the lock
            (self._folder / URL_FILE).unlink()

    def _last_words(self) -> str:
        """The start of the server's own output if there is any, or else the end of its log."""
        with suppress(OSError), (self._folder / OUTPUT_FILE).open("rb") as output:
            if words := output.read(LAST_WORDS_BYTES):
                return words.decode(errors="replace").strip()
        with suppress(OSError), (self._folder / config.LOG_FILE).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - LAST_WORDS_BYTES))
            return file.read().decode(errors="replace").strip().rpartition("\n")[2]
        return ""

    def _explaining_os_errors(self) -> AbstractContextManager[None]:
        return explain_os_errors(
            f"Cannot run {self._binary.path} in {self._folder}",
            "It needs a folder that this user owns, on a disk with room.",
        )


async def _end(process: Process) -> None:
    try:
        with suppress(ProcessLookupError):
            process.terminate()
        async with asyncio.timeout(STOP_SECONDS):
            await process.wait()
    except TimeoutError:
        log.warning("killing a broker that did not stop", pid=process.pid)
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _cancel(task: asyncio.Task[None]) -> None:
    # nats-py can swallow a cancellation.
    while task.cancel():
        await asyncio.wait([task], timeout=POLL_SECONDS * 100)
