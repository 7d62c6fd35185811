"""Where snapshots are kept: an object store, so that a resolver on any machine finds them."""

import asyncio
import io
from typing import Final

from nats.js.errors import BucketNotFoundError, NotFoundError
from nats.js.object_store import ObjectStore

from midgard_services.bus.connection import Bus
from midgard_services.bus.errors import bus_errors

BUCKET: Final = "midgard-snapshots"
# The client waits for ever for the missing chunks of a torn object.
TRANSFER_TIMEOUT_S: Final = 20


class SnapshotStore:
    """The latest snapshot under one name."""

    def __init__(self, bus: Bus, name: str) -> None:
        self._streams = bus.streams
        self._name = name

    async def load(self) -> bytes | None:
        stored = io.BytesIO()
        with bus_errors("load a snapshot"):
            async with asyncio.timeout(TRANSFER_TIMEOUT_S):
                try:
                    await (await self._open()).get(self._name, writeinto=stored)
                except NotFoundError:
                    return None
        return stored.getvalue()

    async def save(self, data: bytes) -> None:
        with bus_errors("save a snapshot"):
            async with asyncio.timeout(TRANSFER_TIMEOUT_S):
                await (await self._open()).put(self._name, data)

    async def _open(self) -> ObjectStore:
        jetstream = self._streams.jetstream
        try:
            return await jetstream.object_store(BUCKET)
        except BucketNotFoundError:
            return await jetstream.create_object_store(BUCKET, replicas=self._streams.replicas)
