"""Keeps a cluster's projectors from signing a shorter log than one of them has signed.

A NATS node that has been cut off answers reads from its old copy for some seconds. It cannot store
anything, so each head is confirmed by a write, which also shows it to the other projectors.
"""

from contextlib import suppress
from typing import Final

from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from midgard_contracts.chain import Head
from midgard_services.infra.bus import Bus, BusError, RecordLog, bus_errors, open_bucket

SIGNED_SIZES: Final = "midgard-signed-sizes"
# Far longer than a node takes to notice that it is cut off. A log that is still shorter then has
# really lost records, and must be signed so that witnesses can tell.
KEPT_FOR_S: Final = 120
_MAX_TRIES: Final = 10


class SignedSizes:
    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket

    async def confirmed_head(self, log: RecordLog, epoch: int) -> Head:
        """The log's head, which is not before any that this has given for the same epoch."""
        key = f"{log.stream}.{epoch}"
        with bus_errors(f"confirm the head of {log.stream}"):
            for _ in range(_MAX_TRIES):
                signed, revision = await self._last(key)
                if (head := await log.head()).position < signed:
                    raise BusError(f"The broker shows {head.position} of {signed} signed records.")
                with suppress(KeyWrongLastSequenceError):  # Another projector was first.
                    await self._bucket.update(key, b"%d" % head.position, revision)
                    return head
        raise BusError(f"The head of {log.stream} was not confirmed in {_MAX_TRIES} tries.")

    async def _last(self, key: str) -> tuple[int, int | None]:
        try:
            entry = await self._bucket.get(key)
        except NotFoundError:
            return 0, 0
        return int(entry.value or 0), entry.revision


async def open_signed_sizes(bus: Bus) -> SignedSizes:
    return SignedSizes(await open_bucket(bus, SIGNED_SIZES, KEPT_FOR_S))
