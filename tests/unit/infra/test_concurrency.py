import asyncio

import pytest

from midgard_services.infra.concurrency import task_group


async def fail_at(signal):
    await signal.wait()
    raise LookupError


@pytest.mark.parametrize("body_waits", [True, False])
@pytest.mark.parametrize("cancelled_too", [True, False])
async def test_a_failure_is_raised_as_itself_unless_a_cancellation_comes_with_it(
    body_waits, cancelled_too
):
    started, signal = asyncio.Event(), asyncio.Event()

    async def work():
        async with task_group() as tasks:
            tasks.create_task(fail_at(signal))
            started.set()
            if body_waits:
                await asyncio.Future()

    working = asyncio.create_task(work())
    await started.wait()
    signal.set()
    if cancelled_too:
        working.cancel()
    await asyncio.wait([working])
    assert working.cancelled() if cancelled_too else type(working.exception()) is LookupError
