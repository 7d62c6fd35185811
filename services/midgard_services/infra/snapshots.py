"""How every reader of a world's log loads a snapshot, and decides when to take the next one.

A snapshot only saves time. If it is damaged, or belongs to another history or release, the reader
ignores it and folds the log from the first record.
"""

from collections.abc import Awaitable
from typing import TYPE_CHECKING, NamedTuple, Self

import structlog

from midgard_contracts.state.snapshot import (
    SnapshotError,
    decode_snapshot,
    snapshot_interval,
    unpack,
)
from midgard_contracts.state.world import World

if TYPE_CHECKING:
    from midgard_services.infra.bus import RecordLog

logger = structlog.get_logger()


class Snapshot(NamedTuple):
    """`extra` is whatever else the snapshot's writer had folded from the same records."""

    world: World
    extra: bytes

    @classmethod
    def from_stored(cls, stored: bytes) -> Self:
        """Raises `SnapshotError` if the bytes are damaged, or another release wrote them."""
        return cls(*decode_snapshot(unpack(stored)))


async def load_snapshot(reading: Awaitable[bytes | None], log: "RecordLog") -> Snapshot | None:
    """The snapshot whose bytes `reading` gives, or None unless it is a state of this log."""
    # Imported here, so that auditing an archive does not load the NATS client.
    from midgard_services.infra.bus import BusError

    try:
        if not (stored := await reading):
            return None
        snapshot = Snapshot.from_stored(stored)
        if not await log.contains(snapshot.world.head):
            raise SnapshotError("the log does not have its last record")
    except (SnapshotError, BusError, OSError) as error:
        logger.warning("snapshot_ignored", cause=str(error))
        return None
    return snapshot


class SnapshotSchedule:
    """Says when to take a snapshot. `position` is that of the last one taken or loaded."""

    def __init__(self, position: int) -> None:
        self._position = position

    def advance(self, world: World) -> bool:
        """Whether a snapshot is due. If it is, the next interval counts from this position."""
        if world.position < self._position + snapshot_interval(world):
            return False
        self._position = world.position
        return True
