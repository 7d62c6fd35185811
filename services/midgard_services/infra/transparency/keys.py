"""Each world's signing key, in a bucket that only the projector and the backup may read."""

import secrets
from contextlib import suppress
from typing import Final, Self

import msgspec
from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from midgard_services.infra.bus import Bus, BusError, bus_errors, open_bucket
from midgard_services.infra.transparency.checkpoints import sign_handover
from midgard_services.infra.transparency.notes import Signer

LOG_KEYS: Final = "midgard-log-keys"
MAX_HANDOVERS: Final = 100

_SECRET_BYTES: Final = 32


class LogKey(msgspec.Struct, frozen=True):
    """`handovers` are the notes in which each earlier key named the next, oldest first."""

    secret: bytes
    handovers: tuple[str, ...] = ()

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_bytes(_SECRET_BYTES))

    def __repr__(self) -> str:
        return "LogKey(...)"

    def signer(self, name: str) -> Signer:
        return Signer(name, self.secret)

    def successor(self, name: str) -> "LogKey":
        new = LogKey.new()
        handover = sign_handover(self.signer(name), new.signer(name).key)
        return LogKey(new.secret, (*self.handovers, handover)[-MAX_HANDOVERS:])


class LogKeys:
    def __init__(self, bucket: KeyValue) -> None:
        self._bucket = bucket

    async def of(self, world: str) -> LogKey:
        """A world's key, which is made if it has none."""
        return (await self._entry(world))[0]

    async def put(self, world: str, key: LogKey) -> None:
        with bus_errors(f"store the signing key of {world}"):
            await self._bucket.put(world, msgspec.json.encode(key))

    async def replace(self, world: str, old: LogKey, new: LogKey) -> None:
        """Atomically, so that no key hands over to two others."""
        stored, revision = await self._entry(world)
        with bus_errors(f"store the signing key of {world}"), suppress(KeyWrongLastSequenceError):
            if stored == old:
                await self._bucket.update(world, msgspec.json.encode(new), revision)
                return
        raise BusError(f"Someone else has just replaced the signing key of {world}.")

    async def _entry(self, world: str) -> tuple[LogKey, int | None]:
        with bus_errors(f"read the signing key of {world}", "Run `midgard prepare`."):
            try:
                entry = await self._bucket.get(world)
            except NotFoundError:
                with suppress(KeyWrongLastSequenceError):  # Another process was first.
                    await self._bucket.create(world, msgspec.json.encode(LogKey.new()))
                entry = await self._bucket.get(world)
        return msgspec.json.decode(entry.value or b"", type=LogKey), entry.revision


async def open_log_keys(bus: Bus) -> LogKeys:
    return LogKeys(await open_bucket(bus, LOG_KEYS))
