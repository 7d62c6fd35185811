"""Argon2, off the event loop, with a bound on the memory that a crowd of logins can take."""

import asyncio
import unicodedata
from collections.abc import Callable
from typing import Final, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from midgard_contracts.errors import ProblemError

T = TypeVar("T")

MAX_HASHING: Final = 2
MAX_WAITING: Final = 200
_RETRY_AFTER_S: Final = 2


class Passwords:
    def __init__(self) -> None:
        # OWASP's figures for Argon2id. A stored hash names its own, so they can be raised.
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1_024, parallelism=1)
        self._turns = asyncio.Semaphore(MAX_HASHING)
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._in_turn(lambda: self._hasher.hash(_normal(password)))

    async def matches(self, password: str, stored_hash: str) -> bool:
        try:
            return await self._in_turn(lambda: self._hasher.verify(stored_hash, _normal(password)))
        except VerifyMismatchError:
            return False

    async def _in_turn(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            detail = f"{MAX_WAITING} passwords are waiting to be checked. Ask again shortly."
            raise ProblemError("unavailable", detail, _RETRY_AFTER_S)
        self._waiting += 1
        try:
            async with self._turns:
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1


def _normal(password: str) -> str:
    """Keyboards differ in how they compose the same letter."""
    return unicodedata.normalize("NFC", password)
