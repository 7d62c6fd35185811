"""Runs an analyst's job in a separate process, and turns its exit code into a result or error."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from typing import Final

import msgspec

from midgard_contracts.errors import Problem, ProblemError
from midgard_projections.analysis.jobs import Exit, Job

# The process enforces its own time limit. This much more is allowed for it to start, and then it is
# killed.
START_S: Final = 30

_COMMAND: Final = (sys.executable, "-P", "-m", "midgard_projections.analysis.sandbox")
# Only these variables are passed on, because others may hold a token or a password.
_INHERITED: Final = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME", "LD_LIBRARY_PATH")
# How a process ends when an allocation fails where DuckDB cannot say so.
_OUT_OF_MEMORY: Final = (Exit.OUT_OF_MEMORY, -signal.SIGABRT, -signal.SIGKILL)


class EditionDamagedError(Exception):
    """One of an edition's files is missing or damaged."""


async def run_job(job: Job) -> bytes:
    limits = job.task.limits
    variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    process = await asyncio.create_subprocess_exec(
        *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, env={**variables, "TZ": "UTC"}
    )
    try:
        async with asyncio.timeout(START_S + limits.timeout_s):
            output, errors = await process.communicate(msgspec.json.encode(job))
        code = process.returncode
    except TimeoutError:
        code = -signal.SIGALRM
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if code == Exit.DONE:
        return output
    if code == Exit.REFUSED:
        refusal = msgspec.json.decode(output, type=Problem)
        raise ProblemError(refusal.code, refusal.detail)
    if code == Exit.DAMAGED:
        raise EditionDamagedError(output.decode())
    if code == -signal.SIGALRM:
        raise _limit_error("query_too_slow", f"run for {limits.timeout_s:g} s")
    if code in _OUT_OF_MEMORY:
        raise _limit_error("query_too_large", f"use {limits.memory_mib:,} MiB of memory")
    raise RuntimeError(f"the sandbox ended with {code}: {errors.decode(errors='replace')[-2_000:]}")


def _limit_error(code: str, allowance: str) -> ProblemError:
    detail = f"A query may {allowance}, and this was stopped. Narrow it, or run it on a snapshot."
    return ProblemError(code, detail)
