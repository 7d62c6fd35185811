"""The process in which an analyst's SQL runs. It reads one `Job` from stdin, does it, and ends.

DuckDB's own checks are not enough: a SELECT can hold a DELETE, and `memory_limit` can be overrun.
So the files are attached read-only, the file system is then shut, and the kernel holds the limits.
"""

import os
import resource
import signal
import sys
from pathlib import Path
from typing import Final

import duckdb
import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.analysis import Limits, RunSql
from midgard_contracts.errors import ProblemError, problem
from midgard_projections.analysis.edition import open_edition
from midgard_projections.analysis.jobs import Exit, Job
from midgard_projections.analysis.snapshot import write_snapshot
from midgard_projections.analysis.statement import MIB, encode_json, run_statement
from midgard_projections.store.database import is_damage, literal

_NICENESS: Final = 10
_MAX_THREADS: Final = 4
# For Python, the threads' stacks and the answer, beside what DuckDB counts.
_OVERHEAD_MIB: Final = 512
_MAX_MESSAGE_LENGTH: Final = 2_000

# With external access off, DuckDB would still let an attached file be overwritten.
_SHUT: Final = """
    SET enable_external_access = false;
    SET disabled_filesystems = 'LocalFileSystem';
    SET lock_configuration = true;
"""


def main() -> Exit:
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=Job)
    try:
        connection = open_edition(Path(job.folder), job.edition)
    except duckdb.Error as error:
        return _say(Exit.DAMAGED, str(error).encode())
    try:
        return _say(Exit.DONE, _do(job, connection))
    except ProblemError as error:
        return _say(Exit.REFUSED, encode_json(error.problem))
    except (duckdb.OutOfMemoryException, MemoryError):
        return Exit.OUT_OF_MEMORY
    except duckdb.Error as error:
        if is_damage(error):
            return _say(Exit.DAMAGED, str(error).encode())
        code = "invalid_query" if isinstance(job.task, RunSql) else "failed"
        return _say(Exit.REFUSED, encode_json(problem(code, str(error)[:_MAX_MESSAGE_LENGTH])))


def _do(job: Job, connection: DuckDBPyConnection) -> bytes:
    task, edition = job.task, job.edition
    _hold_to(task.limits, connection)
    if not isinstance(task, RunSql):
        connection.execute(f"SET temp_directory = {literal(f'{task.path}.spill')}")
        write_snapshot(connection, task.format, Path(task.path), task.after)
        return b""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    connection.execute(_SHUT)
    columns, rows = run_statement(connection, task.sql.query, task.limits, task.as_text)
    stamp = {"epoch": edition.epoch, "position": edition.position, "as_of_ms": edition.as_of_ms}
    return encode_json({**stamp, "columns": columns, "rows": rows})


def _hold_to(limits: Limits, connection: DuckDBPyConnection) -> None:
    # Threads take their priority from the one that starts them, so this comes first.
    os.nice(_NICENESS)
    connection.execute(f"SET threads = {min(os.cpu_count() or 1, _MAX_THREADS)}")
    connection.execute(f"SET memory_limit = '{limits.memory_mib}MiB'")
    most = (limits.memory_mib + _OVERHEAD_MIB) * MIB
    # macOS does not enforce this limit and refuses to set it, so there only DuckDB's own holds.
    if sys.platform != "darwin":
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Unhandled, the alarm ends the process wherever it is, even if its parent has gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, limits.timeout_s)


def _say(outcome: Exit, output: bytes) -> Exit:
    signal.setitimer(signal.ITIMER_REAL, 0)
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
    return outcome


if __name__ == "__main__":
    # Nothing is left to save, and DuckDB is slow to clear up after a large query.
    os._exit(main())
