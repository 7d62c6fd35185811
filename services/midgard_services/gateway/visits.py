"""Notes in the background which address and device each account plays from."""

import asyncio
import secrets
import time
from typing import Final

import structlog
from starlette.requests import cookie_parser
from starlette.types import Scope

from midgard_contracts.accounts import SightingKind
from midgard_contracts.errors import ProblemError
from midgard_services.gateway.exchange import header
from midgard_services.gateway.throttle import address_of
from midgard_services.infra.accounts.sightings import KEPT_S, Sightings
from midgard_services.infra.limits import RateLimiter

DEVICE_COOKIE: Final = "midgard_device"
NOTED_EVERY_S: Final = 3_600
MAX_REMEMBERED: Final = 100_000
MAX_WAITING: Final = 1_000
_DEVICE_LENGTH: Final = 22

logger = structlog.get_logger()


class Visits:
    """A visit costs one look-up, unless it is the first of its kind in this hour."""

    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings
        self._noted: set[tuple[int, str, str]] = set()
        self._forget_at = 0.0
        self._waiting: asyncio.Queue[tuple[int, SightingKind, str]] = asyncio.Queue(MAX_WAITING)
        # An account that changes its cookie with each request must not fill the store.
        self._limiter = RateLimiter(per_second=4 / NOTED_EVERY_S, burst=20)

    def note(self, account: int, scope: Scope, device: str = "") -> None:
        """`account` is 0 for staff, who are not noted."""
        host: str = scope["client"][0] if scope.get("client") else ""
        device = device or device_of(scope)
        if time.monotonic() > self._forget_at or len(self._noted) > MAX_REMEMBERED:
            self._noted, self._forget_at = set(), time.monotonic() + NOTED_EVERY_S
        if account and (account, host, device) not in self._noted:
            self._noted.add((account, host, device))
            self._queue(account, "address", address_of(scope))
            self._queue(account, "device", device)

    async def store(self) -> None:
        """Runs until cancelled."""
        while True:
            try:
                await self._sightings.note(*await self._waiting.get())
            except ProblemError as error:
                logger.warning("visit_not_noted", cause=error.problem.detail)

    def _queue(self, account: int, kind: SightingKind, value: str) -> None:
        if value and not self._waiting.full() and not self._limiter.wait_s((account, kind)):
            self._waiting.put_nowait((account, kind, value))


def device_of(scope: Scope) -> str:
    """The random id that a browser was given when it last logged in, if it has one."""
    cookies = header(scope, b"cookie")
    device = cookie_parser(cookies).get(DEVICE_COOKIE, "") if cookies else ""
    return device if len(device) == _DEVICE_LENGTH and device.isascii() and device.isalnum() else ""


def new_device() -> str:
    return secrets.token_hex(_DEVICE_LENGTH // 2)


def device_cookie(device: str) -> str:
    return f"{DEVICE_COOKIE}={device}; Max-Age={KEPT_S}; Path=/v1; HttpOnly; SameSite=Strict"
