"""Adds up the time that one request's view takes, so that the gateway can charge its client."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Final


@dataclass
class Work:
    """Waiting, for a position or in a queue, is not work."""

    seconds: float = 0.0


_WORK: Final = ContextVar[Work | None]("work", default=None)


@contextmanager
def new_work() -> Iterator[Work]:
    """What is `timed` in this block, or in a task that it starts, is added to the result."""
    token = _WORK.set(work := Work())
    try:
        yield work
    finally:
        _WORK.reset(token)


@contextmanager
def timed() -> Iterator[None]:
    began = time.perf_counter()
    try:
        yield
    finally:
        if work := _WORK.get():
            work.seconds += time.perf_counter() - began
