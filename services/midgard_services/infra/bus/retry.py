"""Asking again, for the calls to the broker that may be repeated."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

import structlog

from midgard_services.infra.bus.errors import AwayError, NoAnswerError

PATIENCE_S: Final = 30.0
_RETRY_S: Final = 0.25
_SLOWNESS: Final = (NoAnswerError, AwayError)

T = TypeVar("T")

logger = structlog.get_logger()


async def with_retries(
    ask: Callable[[], Awaitable[T]],
    despite: tuple[type[Exception], ...] = _SLOWNESS,
) -> T:
    """Outlast a broker that is short of CPU, waits for its disk, or elects a leader."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + PATIENCE_S
    while True:
        try:
            return await ask()
        except Exception as error:
            # What also serves requests, as the account store does, wraps the broker's error.
            cause = error if isinstance(error, despite) else error.__cause__
            if not isinstance(cause, despite) or clock() >= deadline:
                raise
            logger.warning("broker_slow", cause=str(cause))
        await asyncio.sleep(_RETRY_S)


async def first_answer(ask: Callable[[], Awaitable[T]]) -> T:
    """Repeat a question until one try ends: what a frozen leader got, its successor never hears."""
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
