"""Shares out work by its time, where counting requests would not do because their costs differ."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Final, NamedTuple

from midgard_contracts.errors import ProblemError
from midgard_services.infra.limits import RateLimiter

MAX_WAIT_S: Final = 10.0


class Pace(NamedTuple):
    """A client may cause `burst_s` of work, and then this `share` of each second.

    `at_once` of its jobs run at a time, since a job's cost is known only afterwards. Beyond
    `most` jobs, running or waiting, the next is refused.
    """

    what: str
    share: float
    burst_s: float
    at_once: int
    most: int


@dataclass
class _Jobs:
    turns: asyncio.Semaphore
    count: int = 0


class Pacer:
    """A client that is over its share waits, so one that asks for a thing at a time only slows.

    The client None is not paced.
    """

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._seconds = RateLimiter(pace.share, pace.burst_s)
        self._jobs: dict[str, _Jobs] = {}

    @asynccontextmanager
    async def turn(self, client: str | None, is_patient: bool = False) -> AsyncIterator[None]:
        """A job that is not patient is refused after `MAX_WAIT_S`."""
        if client is None:
            yield
            return
        if (jobs := self._jobs.get(client)) is None:
            jobs = self._jobs[client] = _Jobs(asyncio.Semaphore(self._pace.at_once))
        if jobs.count >= self._pace.most:
            raise self._refusal(client)
        jobs.count += 1
        try:
            await self._acquire(client, jobs.turns, None if is_patient else MAX_WAIT_S)
            try:
                yield
            finally:
                jobs.turns.release()
        finally:
            jobs.count -= 1
            if not jobs.count:
                del self._jobs[client]

    def charge(self, client: str | None, seconds: float) -> None:
        if client is not None:
            self._seconds.charge(client, seconds)

    async def rest(self, client: str | None) -> None:
        """Let other tasks run, for as long as the client is over its share."""
        await asyncio.sleep(0 if client is None else self._seconds.debt_s(client))

    async def _acquire(
        self, client: str, turns: asyncio.Semaphore, max_wait_s: float | None
    ) -> None:
        if not (turns.locked() or self._seconds.debt_s(client)):
            await turns.acquire()
            return
        try:
            async with asyncio.timeout(max_wait_s):
                await turns.acquire()
                try:
                    await self.rest(client)
                except asyncio.CancelledError:
                    turns.release()
                    raise
        except TimeoutError:
            raise self._refusal(client) from None

    def _refusal(self, client: str) -> ProblemError:
        wait_s = max(1, math.ceil(self._seconds.debt_s(client)))
        detail = f"Your {self._pace.what} have had their share of the server. Wait {wait_s} s."
        return ProblemError("rate_limited", detail, wait_s)
