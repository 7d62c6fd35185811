"""The processes of a trial. Each is started again when it dies, as a service manager would."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Final

import msgspec

HOST: Final = "127.0.0.1"
_RESTART_S: Final = 0.25


class ChaosError(Exception):
    """A trial could not be run to its end."""


class Member:
    """A supervised process. `last_logged` maps each log event to when it was last written."""

    def __init__(
        self, name: str, command: Sequence[str], variables: Mapping[str, str], folder: Path
    ) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self.last_logged: dict[str, float] = {}
        self.command = command
        # Drop the user's MIDGARD_ variables, which could point a service at a real broker.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("MIDGARD_")}
        self._environment = {**inherited, **variables}
        self._process: asyncio.subprocess.Process | None = None
        self._wanted = asyncio.Event()
        self._wanted.set()

    def kill(self) -> None:
        """Kill the process. It is not restarted until `revive` is called."""
        self._wanted.clear()
        self.last_logged = {}
        self._signal(signal.SIGKILL)

    async def stop(self) -> None:
        """Like `kill`, and wait until the process is gone."""
        self.kill()
        if self._process:
            await self._process.wait()

    async def restart(self, command: Sequence[str] = ()) -> None:
        """Kill the process and start it again, with another command if one is given."""
        await self.stop()
        self.command = command or self.command
        self.revive()

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def revive(self) -> None:
        self._wanted.set()
        self._signal(signal.SIGCONT)

    async def supervise(self) -> None:
        while True:
            await self._wanted.wait()
            process = self._process = await asyncio.create_subprocess_exec(
                *self.command,
                env=self._environment,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.PIPE,
                start_new_session=True,
            )
            try:
                await self._listen(process)
            finally:
                self._signal(signal.SIGKILL)
                await process.wait()
            self.last_logged = {}
            await asyncio.sleep(_RESTART_S)

    async def _listen(self, process: asyncio.subprocess.Process) -> None:
        assert process.stderr
        with self.log.open("ab", buffering=0) as log:
            async for line in process.stderr:
                log.write(line)
                with suppress(msgspec.DecodeError):
                    logged = msgspec.json.decode(line, type=_LogLine)
                    self.last_logged[logged.event] = asyncio.get_running_loop().time()

    def _signal(self, number: signal.Signals) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.send_signal(number)


class _LogLine(msgspec.Struct):
    event: str


@asynccontextmanager
async def running(members: Sequence[Member]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(member.supervise()) for member in members]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]
