"""Runs a server process's event loop, and stops it on a signal or when its parent dies."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import uvloop


def run_process(main: Callable[[asyncio.Event], Coroutine[Any, Any, None]]) -> None:
    """Run `main` with an event that SIGTERM and SIGINT set."""

    async def with_signals() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await main(stop)

    uvloop.run(with_signals())


def end_with_parent() -> None:
    """Exit when stdin closes. The parent holds that pipe, so even `kill -9` leaves no orphan."""
    asyncio.get_running_loop().add_reader(sys.stdin.fileno(), os._exit, 1)


async def until_stopped(stop: asyncio.Event, work: Awaitable[object]) -> None:
    """Await the work, and cancel it if `stop` is set first."""
    working, stopping = asyncio.ensure_future(work), asyncio.ensure_future(stop.wait())
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        stopping.cancel()
        working.cancel()
        await asyncio.wait([working])
    if not working.cancelled():
        working.result()
