"""Keeps snapshots in a NATS object store, so that a service on any machine can load them."""

import asyncio
from contextlib import aclosing
from typing import Final

import msgspec
from nats.js.errors import BucketNotFoundError, NotFoundError
from nats.js.object_store import ObjectStore

from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import bus_errors

BUCKET: Final = "midgard-snapshots"
STREAM: Final = f"OBJ_{BUCKET}"
TRANSFER_TIMEOUT_S: Final = 20
ABANDONED_AFTER_S: Final = 2 * TRANSFER_TIMEOUT_S
_CHUNKS: Final = f"$O.{BUCKET}.C."


class _Meta(msgspec.Struct):
    nuid: str


class SnapshotStore:
    """The latest snapshot under one name."""

    def __init__(self, bus: Bus, name: str) -> None:
        self._bus = bus
        self._name = name

    async def load(self) -> bytes | None:
        """The stored bytes, if any. They may be incomplete, which the snapshot's checksum shows."""
        with bus_errors("load a snapshot"):
            async with asyncio.timeout(TRANSFER_TIMEOUT_S):
                try:
                    stored = await (await open_snapshots(self._bus)).get_info(self._name)
                except NotFoundError:
                    return None
                return await self._chunks(f"{_CHUNKS}{stored.nuid}")

    async def save(self, data: bytes) -> None:
        with bus_errors("save a snapshot"):
            async with asyncio.timeout(TRANSFER_TIMEOUT_S):
                store = await open_snapshots(self._bus)
                await self._purge_abandoned_chunks()
                await store.put(self._name, data)

    async def _purge_abandoned_chunks(self) -> None:
        """A save that is cut short leaves chunks that no snapshot names."""
        streams = self._bus.streams
        subjects = (await streams.jetstream.stream_info(STREAM, ">")).state.subjects or {}
        unnamed = {subject for subject in subjects if subject.startswith(_CHUNKS)}
        for subject in sorted(subjects.keys() - unnamed):
            if meta := await streams.last(STREAM, subject):
                unnamed.discard(_CHUNKS + msgspec.json.decode(meta.data, type=_Meta).nuid)
        for subject in sorted(unnamed):
            # Newer chunks may belong to a save that another world's resolver is still making.
            last = await streams.last(STREAM, subject)
            if last and self._bus.wall_us() - last.wall_us > ABANDONED_AFTER_S * 1_000_000:
                await streams.jetstream.purge_stream(STREAM, subject=subject)

    async def _chunks(self, subject: str) -> bytes:
        # nats-py's own `get` needs a push consumer, and never returns if a chunk is missing.
        chunks: list[bytes] = []
        async with aclosing(self._bus.streams.read(STREAM, 0, subject)) as batches:
            async for batch in batches:
                chunks += [chunk.data for chunk in batch]
                if not (batch and batch[-1].behind):
                    break
        return b"".join(chunks)


async def open_snapshots(bus: Bus) -> ObjectStore:
    jetstream = bus.streams.jetstream
    try:
        return await jetstream.object_store(BUCKET)
    except BucketNotFoundError:
        return await jetstream.create_object_store(BUCKET, replicas=bus.streams.replicas)
