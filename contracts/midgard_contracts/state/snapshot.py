"""The state as bytes. A snapshot is only a cache: one that does not fit is thrown away."""

from functools import cache
from hashlib import sha256
from importlib.metadata import version
from typing import Final

import msgspec
import zstandard
from msgspec.structs import replace

from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.state.world import World

LEAST_INTERVAL: Final = 10_000
RECORDS_PER_ENTITY: Final = 3


class SnapshotError(Exception):
    """A snapshot is damaged, or was made by another release."""


class _Snapshot(msgspec.Struct):
    shape: str
    world: msgspec.Raw
    extra: bytes


def snapshot_interval(world: World) -> int:
    """The records between snapshots. It grows with the state, as a snapshot's cost does, so each
    record pays the same share in a world of any size."""
    entities = len(world.sites) + len(world.players) + len(world.marches) + len(world.batches)
    return max(LEAST_INTERVAL, RECORDS_PER_ENTITY * entities)


def encode_snapshot(world: World, extra: bytes = b"") -> bytes:
    """`extra` is whatever else the caller has folded from the same records."""
    agenda = world.agenda
    world.agenda = replace(agenda, heap=[])
    try:
        state = msgspec.msgpack.encode(world)
    finally:
        world.agenda = agenda
    return msgspec.msgpack.encode(_Snapshot(_shape(), msgspec.Raw(state), extra))


def decode_snapshot(data: bytes) -> tuple[World, bytes]:
    try:
        snapshot = msgspec.msgpack.decode(data, type=_Snapshot)
        if snapshot.shape != _shape():
            raise SnapshotError("it was made by another release")
        return msgspec.msgpack.decode(snapshot.world, type=World), snapshot.extra
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SnapshotError(f"it is damaged: {error}") from None


def pack(snapshot: bytes) -> bytes:
    """Compress and checksum a snapshot for storage. It may run in a thread."""
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(snapshot)


def unpack(stored: bytes) -> bytes:
    # As a stream, since a damaged header may claim any size.
    unpacker = zstandard.ZstdDecompressor().decompressobj()
    try:
        snapshot = unpacker.decompress(stored)
    except zstandard.ZstdError as error:
        raise SnapshotError(f"it is damaged: {error}") from None
    if not unpacker.eof:
        raise SnapshotError("it is damaged: its end is missing")
    return snapshot


@cache
def _shape() -> str:
    schema = msgspec.json.encode(msgspec.json.schema(World), order="sorted")
    # With the revision in it, no release can skip a record that it would have to stop at.
    release = f"{version('midgard-backend')} {RULES_REVISION}"
    return sha256(release.encode() + schema).hexdigest()
