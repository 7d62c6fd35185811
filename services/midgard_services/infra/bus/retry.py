"""Retries for calls to the broker that are safe to repeat."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

import structlog

from midgard_services.infra.bus.errors import AwayError, NoAnswerError

RETRY_FOR_S: Final = 30.0
_RETRY_S: Final = 0.25
_SLOWNESS: Final = (NoAnswerError, AwayError)

T = TypeVar("T")

logger = structlog.get_logger()


async def with_retries(
    ask: Callable[[], Awaitable[T]],
    despite: tuple[type[Exception], ...] = _SLOWNESS,
) -> T:
    """Retry a call that fails with one of the errors in `despite`, for up to `RETRY_FOR_S`.

    A broker can be slow for a while when it is short of CPU or is electing a leader.
    """
    clock = asyncio.get_running_loop().time
    deadline = clock() + RETRY_FOR_S
    while True:
        try:
            return await ask()
        except Exception as error:
            # Some callers, such as the account store, wrap the broker's error in their own.
            cause = error if isinstance(error, despite) else error.__cause__
            if not isinstance(cause, despite) or clock() >= deadline:
                raise
            logger.warning("broker_slow", cause=str(cause))
        await asyncio.sleep(_RETRY_S)


async def first_answer(ask: Callable[[], Awaitable[T]]) -> T:
    """Send a request again and again, and return the result of the first attempt to finish.

    A request that reached a frozen cluster leader is never passed to the next leader, so waiting
    for it would only run into the timeout.
    """
    tries: list[asyncio.Future[T]] = []
    try:
        while True:
            tries.append(asyncio.ensure_future(ask()))
            done, _ = await asyncio.wait(
                tries, timeout=_RETRY_S, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                return done.pop().result()
    finally:
        for each in tries:
            each.cancel()
        await asyncio.gather(*tries, return_exceptions=True)
