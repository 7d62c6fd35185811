"""Runs services as child processes, and restarts them when they die."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Final

import structlog

FIRST_RESTART_S: Final = 0.1
SLOWEST_RESTART_S: Final = 5.0
STOP_S: Final = 10.0

# Children do not inherit these variables. They configure `serve`, and would mean something else to
# a single service.
_PARENT_ONLY_VARIABLES: Final = frozenset(
    f"MIDGARD_{name}"
    for name in ("WORLD", "RULESET", "SEED", "SPEED", "CLOCK", "HOST", "PORT", "METRICS_PORT")
)

logger = structlog.get_logger()


@asynccontextmanager
async def child_service(
    name: str, options: Sequence[str], environment: Mapping[str, str]
) -> AsyncIterator[None]:
    """Secrets go in `environment`, since anybody can read a process's arguments."""
    inherited = {
        key: value for key, value in os.environ.items() if key not in _PARENT_ONLY_VARIABLES
    }
    supervising = asyncio.create_task(_supervise(name, options, {**inherited, **environment}))
    try:
        yield
    finally:
        supervising.cancel()
        await asyncio.wait([supervising])


async def _supervise(name: str, options: Sequence[str], environment: Mapping[str, str]) -> None:
    command = [sys.executable, "-P", "-m", "midgard_services.cli", "service", name, "--child"]
    pause_s = FIRST_RESTART_S
    while True:
        started = time.monotonic()
        # A new session keeps Ctrl-C from reaching the child. The parent receives it and stops its
        # children in order.
        process = await asyncio.create_subprocess_exec(
            *command,
            *options,
            env=environment,
            stdin=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        logger.info("service_started", service=name, pid=process.pid)
        try:
            status = await process.wait()
        finally:
            await _stop(process)
        if time.monotonic() - started > SLOWEST_RESTART_S:
            pause_s = FIRST_RESTART_S
        logger.error("service_died", service=name, status=status)
        await asyncio.sleep(pause_s)
        pause_s = min(2 * pause_s, SLOWEST_RESTART_S)


async def _stop(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), STOP_S)
            except TimeoutError:
                process.kill()
                await process.wait()
    if process.stdin:
        process.stdin.close()
