"""The gateway's own rate limits. Those on commands and quotes are the command services'."""

import ipaddress
import math
from typing import Final

from starlette.types import Scope

from midgard_contracts.errors import ProblemError
from midgard_services.gateway.pacing import Pace, Pacer
from midgard_services.infra.accounts import Identity
from midgard_services.infra.limits import RateLimiter

VIEWS: Final = Pace("views", share=0.2, burst_s=2, at_once=32, most=300)
LARGE_VIEWS: Final = Pace("large and past views", share=0.04, burst_s=0.5, at_once=1, most=32)
# `Hubs` bounds an account's streams, and so those that wait here.
CATCH_UPS: Final = Pace("resumed streams", share=0.1, burst_s=0.25, at_once=2, most=1_000)
BODY_BYTES_PER_SECOND: Final = 64 * 1024
BODY_BYTES_AT_ONCE: Final = 1024 * 1024

_IPV6_SUBSCRIBER_BITS: Final = 64


class Throttle:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._sign_ups = RateLimiter(per_second=0.1, burst=20)
        self._logins = RateLimiter(per_second=0.5, burst=30)
        self._tickets = RateLimiter(per_second=1, burst=30)
        self._views = RateLimiter(per_second=50, burst=300)
        self._account_requests = RateLimiter(per_second=1, burst=60)
        self._confirmations = RateLimiter(per_second=0.05, burst=10)
        self._downloads = RateLimiter(per_second=1 / 1_200, burst=3)
        self._halls_of_fame = RateLimiter(per_second=1, burst=30)
        self._bodies = RateLimiter(BODY_BYTES_PER_SECOND, BODY_BYTES_AT_ONCE)
        self.views = Pacer(VIEWS)
        self.large_views = Pacer(LARGE_VIEWS)
        self.catch_ups = Pacer(CATCH_UPS)

    def client(self, scope: Scope, identity: Identity | None) -> str | None:
        """Whose work this is: an account's, or else an address's. None if it has no limit."""
        if not self._enabled or (identity and identity.role == "operator"):
            return None
        return identity.account if identity else address_of(scope)

    def body(self, scope: Scope, identity: Identity | None, size: int) -> None:
        """Before it is decoded, since finding what is wrong with a large body takes long."""
        if (client := self.client(scope, identity)) is not None:
            self._charge(self._bodies, client, "bytes in request bodies", size)

    def view(self, scope: Scope, identity: Identity | None) -> None:
        if identity is None:
            self._charge(self._views, address_of(scope), "views from this address")
        elif identity.role != "operator":
            self._charge(self._views, identity.account, "views for this account")

    def sign_up(self, scope: Scope) -> None:
        self._charge(self._sign_ups, address_of(scope), "sign-ups from this address")

    def login(self, scope: Scope) -> None:
        self._charge(self._logins, address_of(scope), "logins from this address")

    def ticket(self, identity: Identity) -> None:
        self._charge(self._tickets, identity.account, "stream tickets for this account")

    def account(self, identity: Identity) -> None:
        """For requests that read or write what is kept outside the logs."""
        self._charge(self._account_requests, identity.account, "such requests for this account")

    def confirmation(self, identity: Identity) -> None:
        self._charge(self._confirmations, identity.account, "tries of this account's password")

    def download(self, identity: Identity) -> None:
        self._charge(self._downloads, identity.account, "downloads for this account")

    def hall_of_fame(self, scope: Scope) -> None:
        self._charge(self._halls_of_fame, address_of(scope), "views from this address")

    def _charge(self, limiter: RateLimiter, key: str, what: str, cost: int = 1) -> None:
        if self._enabled and (wait_s := math.ceil(limiter.wait_s(key, cost))):
            raise ProblemError("rate_limited", f"Too many {what}. Wait {wait_s} s.", wait_s)


def address_of(scope: Scope) -> str:
    """One IPv6 subscriber has a whole network of addresses, which count as one."""
    host: str = scope["client"][0] if scope.get("client") else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    network = ipaddress.IPv6Network((int(address), _IPV6_SUBSCRIBER_BITS), strict=False)
    return str(address.ipv4_mapped or network)
