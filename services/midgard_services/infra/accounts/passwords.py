"""Hashes passwords with Argon2 in threads. Only a few run at once, which bounds the memory."""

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
        # OWASP's recommended parameters for Argon2id. Each stored hash records its own parameters,
        # so these can be raised later.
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
    """Normalise to NFC, because keyboards differ in how they encode the same accented letter."""
    return unicodedata.normalize("NFC", password)
