"""Tracks the clients that watch one hold, and builds the frames that they are sent."""

import secrets
from collections.abc import Sequence
from typing import Final

import msgspec

from midgard_contracts.errors import ProblemError
from midgard_contracts.holds.answers import ChangesFrame, PictureFrame
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.holds.views import Picture
from midgard_contracts.holds.wire import WATCH_LEASE_S, Bulletin, Watch
from midgard_services.holds import game

MAX_WATCHERS: Final = 8

_encode: Final = msgspec.json.Encoder().encode


class Watchers:
    """Each watcher has a lease that it must renew. Times are from the event loop's clock.

    While nobody watches, no picture of the hold is built.
    """

    def __init__(self) -> None:
        self._series = secrets.token_hex(8)
        self._number = 0
        self._leases: dict[str, tuple[float, bool]] = {}
        self._shown: Picture | None = None
        self._running = False

    def has_owner(self, now: float) -> bool:
        return any(is_owner and now < end for end, is_owner in self._leases.values())

    def admit(self, watch: Watch, is_owner: bool, hold: game.Hold, now: float) -> Bulletin:
        self._expire(now)
        if watch.watcher not in self._leases and len(self._leases) >= MAX_WATCHERS:
            detail = f"This hold already has {MAX_WATCHERS} watchers. Close one first."
            raise ProblemError("rate_limited", detail, int(WATCH_LEASE_S))
        self._leases[watch.watcher] = (now + WATCH_LEASE_S, is_owner)
        self._shown = self._shown or game.picture(hold)
        frame = PictureFrame(self._running, self._shown) if watch.picture else None
        return self._bulletin(self._shown, frame)

    def dismiss(self, watcher: str) -> None:
        self._leases.pop(watcher, None)

    def show(
        self, hold: game.Hold, running: bool, events: Sequence[HoldEvent], now: float
    ) -> bytes | None:
        """The bulletin to publish, or None if nobody watches or nothing has changed."""
        self._expire(now)
        was_running, self._running = self._running, running
        before = self._shown
        if before is None or (before.tick == hold.tick and was_running == running and not events):
            return None
        self._shown = game.picture(hold)
        self._number += 1
        frame = ChangesFrame(running, game.changes(before, self._shown), tuple(events))
        return _encode(self._bulletin(self._shown, frame))

    def _expire(self, now: float) -> None:
        self._leases = {name: lease for name, lease in self._leases.items() if now < lease[0]}
        if not self._leases:
            self._shown = None

    def _bulletin(self, shown: Picture, frame: object) -> Bulletin:
        over = shown.status != "living"
        return Bulletin(self._series, self._number, over, msgspec.Raw(_encode(frame)))
