"""What a process counts for Prometheus. A process shows only the metrics that it has touched."""

import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY: Final = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)

COMMANDS: Final = Counter(
    "midgard_commands",
    "Commands and lists answered, by outcome.",
    ["world", "outcome"],
    registry=REGISTRY,
)
COMMAND_SECONDS: Final = Histogram(
    "midgard_command_seconds",
    "From a command's admission to the resolver's answer.",
    ["world"],
    registry=REGISTRY,
    buckets=_SECONDS,
)
TIMER_LATENESS_SECONDS: Final = Histogram(
    "midgard_timer_lateness_seconds",
    "From the time that something falls due until it is decided.",
    ["world"],
    registry=REGISTRY,
    buckets=_SECONDS,
)
FAILED_CAUSES: Final = Counter(
    "midgard_failed_causes",
    "Orders and due things that were recorded as failed.",
    ["world"],
    registry=REGISTRY,
)
WORLD_STOPS: Final = Counter(
    "midgard_world_stops",
    "Times that a world stopped in this process with an error.",
    ["world"],
    registry=REGISTRY,
)
RESOLVER_LEADING: Final = Gauge(
    "midgard_resolver_leading",
    "1 while this resolver leads the world, and else 0.",
    ["world"],
    registry=REGISTRY,
)
RESOLVER_POSITION: Final = Gauge(
    "midgard_resolver_position",
    "The last position that this resolver has stored.",
    ["world"],
    registry=REGISTRY,
)
RESOLVER_LAG_SECONDS: Final = Gauge(
    "midgard_resolver_lag_seconds",
    "The age of the orders that the resolver is working on; 0 when it has none.",
    ["world"],
    registry=REGISTRY,
)
PROJECTION_LAG_SECONDS: Final = Gauge(
    "midgard_projection_lag_seconds",
    "The age of the records that a follower of the log is working on; 0 when it has none.",
    ["world"],
    registry=REGISTRY,
)
BROKER_CONNECTED: Final = Gauge(
    "midgard_broker_connected",
    "1 while the process is connected to NATS, and else 0.",
    registry=REGISTRY,
)
BROKER_SKEW_SECONDS: Final = Gauge(
    "midgard_broker_skew_seconds",
    "How far the clock that stamps the orders is ahead of the leading resolver's.",
    ["world"],
    registry=REGISTRY,
)
REPLICAS_BEHIND: Final = Gauge(
    "midgard_replicas_behind",
    "How many NATS nodes lack an up-to-date copy of the world's logs.",
    ["world"],
    registry=REGISTRY,
)
LOG_BYTES: Final = Gauge(
    "midgard_log_bytes",
    "The size of the world's records on the broker.",
    ["world"],
    registry=REGISTRY,
)
DISK_FREE_RATIO: Final = Gauge(
    "midgard_disk_free_ratio",
    "The share that is still free of the disk on which this process stores its data.",
    ["path"],
    registry=REGISTRY,
)
BACKUP_AGE_SECONDS: Final = Gauge(
    "midgard_backup_age_seconds",
    "The time since the last complete pass began, or else since the backup was started.",
    ["path"],
    registry=REGISTRY,
)
Gauge("midgard_clock_seconds", "This process's clock.", registry=REGISTRY).set_function(time.time)


def show_free_space(folder: Path) -> None:
    """Measure a folder's disk at each scrape. The folder need not exist yet."""

    def free_ratio() -> float:
        try:
            usage = shutil.disk_usage(folder)
        except OSError:
            return math.nan
        return usage.free / max(1, usage.used + usage.free)

    DISK_FREE_RATIO.labels(str(folder.absolute())).set_function(free_ratio)


class Lag:
    """Shows a reader's lag on a gauge. It is worked out at each scrape, so a stall shows too."""

    def __init__(self, gauge: Gauge) -> None:
        self._since_us: int | None = None
        gauge.set_function(self._seconds)

    @contextmanager
    def working_on(self, stored_us: int) -> Iterator[None]:
        self._since_us = stored_us
        try:
            yield
        finally:
            self._since_us = None

    def _seconds(self) -> float:
        since_us = self._since_us
        return 0 if since_us is None else max(0, time.time() - since_us / 1e6)
