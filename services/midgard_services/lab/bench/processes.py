"""The processes that a benchmark starts."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final

import psutil

from midgard_services.lab.bench.result import BenchError

MIDGARD: Final = "midgard_services.cli"
READY_S: Final = 900
_STOP_S: Final = 60
_LAST_WORDS: Final = 500


@asynccontextmanager
async def running(
    module: str, *arguments: str | Path, log: Path, **environment: str
) -> AsyncIterator[Process]:
    """It is given none of the user's settings: MIDGARD_NATS would aim it at a real broker."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("MIDGARD_") or name == "MIDGARD_NATS_SERVER"
    }
    with log.open("ab") as errors:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module, *map(str, arguments)),
            env=inherited | environment,
            stdout=PIPE,
            stderr=errors,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), _STOP_S)
            except TimeoutError:
                process.kill()
                await process.wait()


async def first_line(process: Process, log: Path) -> str:
    assert process.stdout is not None
    with suppress(TimeoutError):
        if line := await asyncio.wait_for(process.stdout.readline(), READY_S):
            return line.decode()
    raise silence(log)


def silence(log: Path) -> BenchError:
    last_words = log.read_text(errors="replace").strip()[-_LAST_WORDS:]
    return BenchError(f"The {log.stem} gave no answer. Its log ends: {last_words}")


def cpu_time_s(processes: Iterable[psutil.Process]) -> float:
    return sum(times.user + times.system for times in map(psutil.Process.cpu_times, processes))
