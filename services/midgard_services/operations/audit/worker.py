"""Processes that run functions for an audit.

A worker can only ever spare the audit some work. If its function raises, or it dies or cannot be
started, the result is None, and the audit does that work itself.

`multiprocessing` would import the caller's main module again, and a process pool's executor cannot
stop a task that has begun.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar

from midgard_services.infra.garbage import collect_garbage_seldom

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Up to `count` processes, each started when it is first needed. Close it after use."""

    def __init__(self, count: int) -> None:
        # Each thread talks to one process.
        self._threads = ThreadPoolExecutor(count, "audit-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T | None]:
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _reap(process)

    def _call(self, function: Callable[..., T], arguments: tuple[object, ...]) -> T | None:
        try:
            process = self._own_process()
            assert process.stdin
            assert process.stdout
            _send(process.stdin, (function, arguments))
            result: T | None = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                if dead := self._processes.pop(threading.get_ident(), None):
                    _reap(dead)
            return None
        return result

    def _own_process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise BrokenPipeError
            if (thread := threading.get_ident()) not in self._processes:
                self._processes[thread] = subprocess.Popen(
                    # -P keeps Python from importing a package from the current folder.
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    # Ctrl-C must reach only the audit, which then stops its workers.
                    process_group=0,
                )
            return self._processes[thread]


def serve() -> None:
    """A worker's main loop. It ends when the audit closes the pipe, or dies."""
    collect_garbage_seldom()
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        result = None
        with suppress(Exception):
            result = function(*arguments)
        del arguments
        _send(sys.stdout.buffer, result)


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _reap(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(BrokenPipeError), process:
        pass
