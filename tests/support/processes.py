"""Freezing a process that a test has started."""

import os
import signal

import psutil


def freeze(pid):
    """SIGSTOP, and wait until it holds. `kill` returns while threads on other cores still run."""
    os.kill(pid, signal.SIGSTOP)
    while not _is_frozen(pid):
        os.sched_yield()


def _is_frozen(pid):
    # Linux stops each thread by itself, and shows each as a process.
    parts = [thread.id for thread in psutil.Process(pid).threads()] if psutil.LINUX else [pid]
    try:
        return all(psutil.Process(part).status() == psutil.STATUS_STOPPED for part in parts)
    except psutil.NoSuchProcess:  # a thread has just ended
        return False
