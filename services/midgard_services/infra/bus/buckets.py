"""Key-value buckets."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from nats.js.errors import BucketNotFoundError
from nats.js.kv import KV_OP, KeyValue

from midgard_services.infra.bus.connection import Bus
from midgard_services.infra.bus.errors import bus_errors
from midgard_services.infra.bus.retry import with_retries
from midgard_services.infra.bus.streams import PREPARE_ADVICE


async def open_bucket(bus: Bus, name: str, ttl_s: float | None = None) -> KeyValue:
    """Open a bucket, and create it first if it does not exist."""
    return await with_retries(lambda: _open_bucket(bus, name, ttl_s))


async def _open_bucket(bus: Bus, name: str, ttl_s: float | None) -> KeyValue:
    streams = bus.streams
    with bus_errors(f"open the bucket {name}"), suppress(BucketNotFoundError):
        return await streams.jetstream.key_value(name)
    with bus_errors(f"create the bucket {name}", PREPARE_ADVICE):
        # Direct reads could come from a replica that is behind.
        return await streams.jetstream.create_key_value(
            bucket=name, ttl=ttl_s, replicas=streams.replicas, direct=False
        )


async def watch_bucket(
    bus: Bus, name: str
) -> AsyncGenerator[tuple[str, bytes | None] | None, None]:
    """Yield every key with its value, then None to mark the end of those, then each change.

    A deleted key comes with the value None.
    """
    caught_up = False
    async with aclosing(bus.streams.read(f"KV_{name}")) as batches:
        async for batch in batches:
            for entry in batch:
                key = entry.subject.removeprefix(f"$KV.{name}.")
                yield key, None if KV_OP in entry.headers else entry.data
            if not caught_up and not (batch and batch[-1].behind):
                caught_up = True
                yield None
