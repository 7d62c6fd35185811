"""An index of how accounts' names read, so that no new name can pass for an existing one."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.identity import digest_of
from midgard_services.infra.names import readings

PREFIX: Final = "reads."


class Lookalikes:
    """Each reading of a name has a key, which holds the id of the account that claimed it first.

    A claim is void once its account is gone, so a crash in mid-sign-up blocks no name.
    """

    def __init__(self, bucket: Bucket, exists: Callable[[int], Awaitable[object]]) -> None:
        self._bucket = bucket
        self._exists = exists

    async def are_taken(self, name: str) -> bool:
        for key in keys_of(name):
            if (holder := await self._bucket.get(key)) and await self._exists(int(holder)):
                return True
        return False

    async def claim(self, name: str, account_id: int) -> bool:
        """Claim what is free for an account that exists. Return whether it now holds them all."""
        own, holders = b"%d" % account_id, []
        for key in keys_of(name):
            holder = await self._bucket.get(key)
            if not (holder and await self._exists(int(holder))):
                await self._bucket.change(key, partial(_swap, holder, own))
                holder = await self._bucket.get(key)
            holders.append(holder)
        return all(holder == own for holder in holders)

    async def release(self, name: str, account_id: int) -> None:
        for key in keys_of(name):
            if await self._bucket.get(key) == b"%d" % account_id:
                await self._bucket.delete(key)


def keys_of(name: str) -> list[str]:
    return [PREFIX + digest_of(reading) for reading in readings(name)]


def _swap(expected: bytes | None, new: bytes, found: bytes | None) -> bytes:
    return found if found and found != expected else new
