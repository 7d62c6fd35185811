"""A resolver's copy of a world's state and used keys, and its recovery from the log."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

import msgspec
import structlog

from midgard_contracts.chain import EMPTY, ChainReader, Head
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.state import snapshot
from midgard_contracts.state.world import World
from midgard_services.infra.bus import BusError, RecordLog, SnapshotStore
from midgard_services.infra.snapshots import SnapshotSchedule, load_snapshot
from midgard_services.resolver.keys import KeyMemory

logger = structlog.get_logger()


class Replica:
    def __init__(self, world: World | None = None, keys: KeyMemory | None = None) -> None:
        self.world = world
        self.keys = keys or KeyMemory()
        self._schedule = SnapshotSchedule(self.head.position)

    @property
    def head(self) -> Head:
        return self.world.head if self.world else EMPTY

    def fold(self, lines: Iterable[bytes]) -> None:
        """Verify and apply stored lines. Raises `ChainError` at one that does not follow."""
        for record in map(ChainReader(Record, self.head).read, lines):
            self.world = fold(self.world, record)
            self.keys.fold(record)

    async def fold_all(self, batches: AsyncGenerator[list[bytes], None]) -> None:
        async with aclosing(batches):
            async for lines in batches:
                self.fold(lines)

    def snapshot_if_due(self) -> bytes | None:
        if self.world is None or not self._schedule.advance(self.world):
            return None
        return snapshot.encode_snapshot(self.world, msgspec.msgpack.encode(self.keys))


async def recover(log: RecordLog, snapshots: SnapshotStore) -> Replica:
    """Load the latest snapshot if it fits the log, and fold the records after it."""
    replica = Replica()
    if loaded := await load_snapshot(snapshots.load(), log):
        try:
            replica = Replica(loaded.world, msgspec.msgpack.decode(loaded.extra, type=KeyMemory))
        except msgspec.DecodeError as error:
            logger.warning("snapshot_ignored", cause=str(error))
    start = replica.head.position
    await replica.fold_all(log.read(start))
    logger.info("state_recovered", snapshot=start, position=replica.head.position)
    return replica


async def save_snapshot(snapshots: SnapshotStore, state: bytes) -> None:
    try:
        await snapshots.save(await asyncio.to_thread(snapshot.pack, state))
    except BusError as error:
        logger.warning("snapshot_not_saved", cause=str(error))
