"""Midgard's use of NATS: the connection, the logs, key-value buckets and the snapshot store."""

from midgard_services.infra.bus.buckets import open_bucket, watch_bucket
from midgard_services.infra.bus.connection import Bus, connect
from midgard_services.infra.bus.errors import (
    BusError,
    FencedError,
    NoAnswerError,
    NoResponderError,
    bus_errors,
)
from midgard_services.infra.bus.order_log import OrderLog
from midgard_services.infra.bus.reader import Stored
from midgard_services.infra.bus.record_log import RecordLog, RecordWriter
from midgard_services.infra.bus.retry import with_retries
from midgard_services.infra.bus.snapshots import SnapshotStore

__all__ = [
    "Bus",
    "BusError",
    "FencedError",
    "NoAnswerError",
    "NoResponderError",
    "OrderLog",
    "RecordLog",
    "RecordWriter",
    "SnapshotStore",
    "Stored",
    "bus_errors",
    "connect",
    "open_bucket",
    "watch_bucket",
    "with_retries",
]
