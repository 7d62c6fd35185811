"""Which addresses and devices each account has used lately, as keyed hashes that expire."""

import hmac
import secrets
import time
from typing import Final, NamedTuple, cast

from midgard_contracts.accounts import SightingKind
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.registry import ACCOUNTS
from midgard_services.infra.bus import Bus
from midgard_services.infra.documents import Documents

SIGHTINGS: Final = "midgard-sightings"
KEPT_S: Final = 30 * 24 * 3_600
# The key lies with the accounts, since it must not expire. Backups have it, but no sightings.
_KEY: Final = "key.sightings"
_HASH_DIGITS: Final = 32


class Seen(NamedTuple):
    account: int
    kind: SightingKind
    digest: str
    at_s: int

    @property
    def label(self) -> str:
        """Enough of the hash to tell one address or device from another."""
        return self.digest[:8]


class Sightings:
    def __init__(self, documents: Documents[int], key: bytes) -> None:
        self._documents = documents
        self._key = key

    async def note(self, account: int, kind: SightingKind, value: str) -> None:
        digest = hmac.digest(self._key, f"{kind} {value}".encode(), "sha256").hex()[:_HASH_DIGITS]
        await self._documents.put(f"{account}.{kind}.{digest}", int(time.time()))

    async def find(self, account: int | None = None) -> list[Seen]:
        """One account's, or everybody's."""
        found = await self._documents.scan(f"{account or '*'}.>")
        parts = ((key.split("."), at_s) for key, at_s in found.items())
        return [
            Seen(int(who), cast(SightingKind, kind), digest, at_s)
            for (who, kind, digest), at_s in parts
        ]

    async def forget(self, account: int) -> None:
        for key in await self._documents.scan(f"{account}.>"):
            await self._documents.delete(key)


async def open_sightings(bus: Bus) -> Sightings:
    accounts = await Bucket.open(bus, ACCOUNTS)
    await accounts.change(_KEY, lambda key: key or secrets.token_hex(32).encode())
    key = await accounts.get(_KEY)
    assert key
    bucket = await Bucket.open(bus, SIGHTINGS, ttl_s=KEPT_S)
    return Sightings(Documents(bus, bucket, "seen", int), key)
