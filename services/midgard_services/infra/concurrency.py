"""Task groups whose failures can be caught by their own type."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any


class _Group(asyncio.TaskGroup):
    def __init__(self) -> None:
        super().__init__()
        self.running: set[asyncio.Task[Any]] = set()

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        task: asyncio.Task[Any] = super().create_task(coro, **options)
        self.running.add(task)
        task.add_done_callback(self.running.discard)
        return task


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A `TaskGroup` that raises its first failure itself, and not a group of them.

    A cancellation outranks a failure. `TaskGroup` would drop it, and a caller that retries on
    the failure would then never stop.
    """
    task = asyncio.current_task()
    assert task
    cancellations = task.cancelling()
    try:
        async with _Group() as tasks:
            yield tasks
            # Before Python 3.13, a failure during the group's own wait counts as a cancellation.
            while tasks.running:
                await asyncio.wait(tasks.running)
    except BaseExceptionGroup as failures:
        if task.cancelling() > cancellations:
            raise asyncio.CancelledError from failures
        first = failures.exceptions[0]
        raise first from first.__cause__
