"""Wraps a NATS KV bucket. A missing key reads as None, and a broker outage becomes a 503."""

from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Final, Self

from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from midgard_contracts.errors import ProblemError
from midgard_services.infra.bus import Bus, BusError, bus_errors, open_bucket, watch_bucket

MAX_TRIES: Final = 20
_RETRY_AFTER_S: Final = 1


class Bucket:
    def __init__(self, name: str, bucket: KeyValue) -> None:
        self.name = name
        self._bucket = bucket

    @classmethod
    async def open(cls, bus: Bus, name: str, ttl_s: float | None = None) -> Self:
        """Create the bucket first if it does not exist."""
        return cls(name, await open_bucket(bus, name, ttl_s))

    async def get(self, key: str) -> bytes | None:
        entry = await self._entry(key)
        return entry.value if entry else None

    async def put(self, key: str, value: bytes) -> None:
        with _reaching_the_broker():
            await self._bucket.put(key, value)

    async def create(self, key: str, value: bytes) -> bool:
        """Store the value only if the key is new, atomically. Return whether it was stored."""
        with _reaching_the_broker():
            try:
                await self._bucket.create(key, value)
            except KeyWrongLastSequenceError:
                return False
        return True

    async def delete(self, key: str) -> None:
        with _reaching_the_broker():
            await self._bucket.delete(key)

    async def take(self, key: str) -> bytes | None:
        """Read a value and clear it, atomically. Of several callers, only one gets the value."""
        entry = await self._entry(key)
        if entry is None or not entry.value:
            return None
        with _reaching_the_broker():
            try:
                await self._bucket.update(key, b"", last=entry.revision)
            except KeyWrongLastSequenceError:
                return None
        return entry.value

    async def change(self, key: str, edit: Callable[[bytes | None], bytes]) -> None:
        """Replace a value with `edit(value)`, atomically. A missing value is passed as None.

        `edit` is called again if somebody else has changed the value meanwhile.
        """
        for _ in range(MAX_TRIES):
            entry = await self._entry(key)
            old = entry.value if entry else None
            if (new := edit(old)) == old:
                return
            with _reaching_the_broker(), suppress(KeyWrongLastSequenceError):
                if entry is None:
                    await self._bucket.create(key, new)
                else:
                    await self._bucket.update(key, new, last=entry.revision)
                return
        raise ProblemError("unavailable", "Others keep changing this. Ask again.", _RETRY_AFTER_S)

    async def _entry(self, key: str) -> KeyValue.Entry | None:
        with _reaching_the_broker():
            try:
                return await self._bucket.get(key)
            except NotFoundError:
                return None


async def read_bucket(bus: Bus, name: str) -> AsyncGenerator[tuple[str, bytes | None], None]:
    """Each key that the bucket has now, with its value, or None if it has been deleted."""
    async with aclosing(watch_bucket(bus, name)) as changes:
        async for change in changes:
            if change is None:
                return
            yield change


@contextmanager
def _reaching_the_broker() -> Iterator[None]:
    try:
        with bus_errors("reach a bucket"):
            yield
    except BusError as error:
        detail = "The server's store does not answer. Ask again shortly."
        raise ProblemError("unavailable", detail, _RETRY_AFTER_S) from error
