"""Single-use tickets that replace a token in a URL, because URLs end up in access logs.

Tickets are stored on the broker, so any gateway can redeem one that another has issued.
"""

import secrets
import time
from typing import Final

import msgspec

from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.identity import Identity, digest_of
from midgard_services.infra.bus import Bus

TICKETS: Final = "midgard-tickets"
TICKET_LIFE_S: Final = 60
_TICKET_BYTES: Final = 24


class _Grant(msgspec.Struct, frozen=True):
    world: str
    token_digest: str
    expires_s: int


class Tickets:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket

    async def issue(self, world: str, identity: Identity) -> tuple[str, int]:
        """Return a new ticket and its expiry, in Unix seconds."""
        ticket = secrets.token_urlsafe(_TICKET_BYTES)
        grant = _Grant(world, identity.digest, int(time.time()) + TICKET_LIFE_S)
        await self._bucket.put(digest_of(ticket), msgspec.json.encode(grant))
        return ticket, grant.expires_s

    async def redeem(self, world: str, ticket: str) -> str:
        """Consume a ticket, and return the hash of the token that it was issued for."""
        if stored := await self._bucket.take(digest_of(ticket)):
            grant = msgspec.json.decode(stored, type=_Grant)
            if grant.world == world and time.time() < grant.expires_s:
                return grant.token_digest
        raise ProblemError(
            "unauthenticated",
            "`ticket` is missing, used, expired or for another world."
            f" Get one from POST /v1/worlds/{world}/stream-tickets.",
        )


async def open_tickets(bus: Bus) -> Tickets:
    return Tickets(await Bucket.open(bus, TICKETS, ttl_s=TICKET_LIFE_S))
