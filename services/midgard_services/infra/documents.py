"""Typed JSON values in a NATS KV bucket, under keys that begin with one prefix."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Final, Generic, TypeVar

import msgspec
from nats.js.kv import KV_OP

from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.bus import Bus

T = TypeVar("T")

SCAN_WAIT_S: Final = 30


class Documents(Generic[T]):
    """A key's parts are joined by dots, so that a scan can ask the broker for one branch only."""

    def __init__(self, bus: Bus, bucket: Bucket, prefix: str, shape: type[T]) -> None:
        self._bus = bus
        self._bucket = bucket
        self._prefix = prefix
        self._decode = msgspec.json.Decoder(shape).decode

    async def get(self, key: str) -> T | None:
        stored = await self._bucket.get(f"{self._prefix}.{key}")
        return self._decode(stored) if stored else None

    async def put(self, key: str, value: T) -> None:
        await self._bucket.put(f"{self._prefix}.{key}", msgspec.json.encode(value))

    async def delete(self, key: str) -> None:
        await self._bucket.delete(f"{self._prefix}.{key}")

    async def change(self, key: str, edit: Callable[[T | None], T]) -> T:
        """Store `edit(value)` atomically, and return it. `edit` may be called more than once."""
        edited: list[T] = []

        def encoded(stored: bytes | None) -> bytes:
            edited[:] = [edit(self._decode(stored) if stored else None)]
            return msgspec.json.encode(edited[0])

        await self._bucket.change(f"{self._prefix}.{key}", encoded)
        return edited[0]

    async def scan(self, pattern: str = ">") -> dict[str, T]:
        """The values whose keys match a NATS wildcard pattern."""
        name, found = self._bucket.name, {}
        root = f"$KV.{name}.{self._prefix}."
        reading = self._bus.streams.read(f"KV_{name}", 0, root + pattern)
        try:
            async with asyncio.timeout(SCAN_WAIT_S), aclosing(reading) as batches:
                async for batch in batches:
                    for entry in batch:
                        found[entry.subject] = None if KV_OP in entry.headers else entry.data
                    if not (batch and batch[-1].behind):
                        break
        except TimeoutError:
            raise ProblemError("unavailable", f"{name} cannot be read. Ask again.", 1) from None
        return {key.removeprefix(root): self._decode(data) for key, data in found.items() if data}
