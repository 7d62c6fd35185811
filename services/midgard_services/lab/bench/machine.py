"""This machine's limits, and what about it would make the figures mean less."""

from collections.abc import Iterator
from pathlib import Path

import psutil

from midgard_services.infra.nats_server.binary import find_binary
from midgard_services.infra.nats_server.config import SYNC_INTERVAL_SINCE


def doubts(scratch: Path) -> Iterator[str]:
    folder = scratch.resolve()
    mounts = [
        each for each in psutil.disk_partitions(True) if folder.is_relative_to(each.mountpoint)
    ]
    # Of two mounts at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    if mount and mount.fstype in ("tmpfs", "ramfs"):
        yield f"{scratch.parent} is in memory, where a sync costs nothing. Set TMPDIR to a disk."
    if (version := find_binary().version) < SYNC_INTERVAL_SINCE:
        yield f"nats-server {version} does not sync each write. Use {SYNC_INTERVAL_SINCE} or later."
    if (load := psutil.getloadavg()[0]) >= 1:
        yield f"The machine is busy, with a load of {load:.1f}."
