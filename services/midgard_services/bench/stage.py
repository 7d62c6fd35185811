"""A real `midgard serve` in a temporary folder, with the workload's history as its world."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from midgard_contracts.client import Client, ClientError
from midgard_contracts.commands.base import Command
from midgard_services.accounts import open_tokens
from midgard_services.bench.result import BenchError
from midgard_services.bench.workload import Workload
from midgard_services.broker import DataFolder, PrivateBroker, broker_url
from midgard_services.bus import Bus, connect
from midgard_services.loopback import open_http
from midgard_services.worlds import import_world

WORLD: Final = "main"
READY_S: Final = 600
STOP_S: Final = 60
_LAST_WORDS: Final = 500


@dataclass(frozen=True)
class Stage:
    """The world is paused. `tokens` are by player."""

    bus: Bus
    operator: Client
    tokens: dict[int, str] = field(repr=False)

    async def enact(self, command: Command) -> None:
        """Send the operator's command, and wait until the views show it."""
        await self.operator.send(command)
        await self.operator.world()


@asynccontextmanager
async def open_stage(workload: Workload) -> AsyncIterator[Stage]:
    with TemporaryDirectory(prefix="midgard-bench-") as scratch:
        folder = DataFolder(Path(scratch, "data"))
        tokens = await _furnish(folder, workload)
        async with (
            _serving(folder, Path(scratch, "serve.log")) as address,
            broker_url(folder) as url,
            connect(url, "bench") as bus,
            open_http() as http,
        ):
            token = folder.operator_token()
            operator = Client(address, token, world=WORLD, patience_s=READY_S, http=http)
            try:
                yield Stage(bus, operator, tokens)
            except ClientError as error:
                raise BenchError(f"The server failed its operator: {error!r}") from error


async def _furnish(folder: DataFolder, workload: Workload) -> dict[int, str]:
    with folder.lock():
        async with PrivateBroker(folder.broker) as broker, connect(broker.url, "bench") as bus:
            await import_world(bus, WORLD, workload.history)
            async with open_tokens(bus) as tokens:
                names = workload.names.items()
                return {player: (await tokens.issue(player, name))[0] for player, name in names}


@asynccontextmanager
async def _serving(folder: DataFolder, log: Path) -> AsyncIterator[str]:
    """Gives the gateway's address, once the server is ready."""
    with log.open("wb") as errors:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "midgard_services.cli", "serve"),
            *("--data", folder.path, "--world", WORLD, "--port", "0", "--no-rate-limit"),
            env=_environment(),
            stdout=asyncio.subprocess.PIPE,
            stderr=errors,
        )
    try:
        assert process.stdout is not None
        announcement = b""
        with suppress(TimeoutError):
            announcement = await asyncio.wait_for(process.stdout.readline(), READY_S)
        if not announcement:
            raise BenchError(f"The server did not get ready. Its log ends: {_end_of(log)}")
        yield announcement.split()[-1].decode()
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), STOP_S)
            except TimeoutError:
                process.kill()
                await process.wait()


def _environment() -> dict[str, str]:
    """Without the user's settings, of which MIDGARD_NATS would aim the load at a real broker."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("MIDGARD_") or name == "MIDGARD_NATS_SERVER"
    }


def _end_of(log: Path) -> str:
    return log.read_text(errors="replace").strip()[-_LAST_WORDS:]
