"""Rate limits."""

import time
from collections.abc import Callable, Hashable
from typing import Final

MAX_TRACKED: Final = 100_000


class RateLimiter:
    """Allows each key `burst` at once, and `per_second` in the long run."""

    def __init__(
        self, per_second: float, burst: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._interval_s = 1 / per_second
        self._window_s = burst / per_second
        self._clock = clock
        # When each key will have paid off what it has used, least recently charged first.
        self._paid_off: dict[Hashable, float] = {}

    def wait_s(self, key: Hashable, cost: int = 1) -> float:
        """Charge the key and give 0, or else give the seconds until it could be charged."""
        now = self._clock()
        owed_s = max(self._paid_off.get(key, now) - now, 0) + cost * self._interval_s
        # Half an interval of slack keeps rounding from refusing the last of a burst.
        if owed_s > self._window_s + self._interval_s / 2:
            return owed_s - self._window_s
        self._paid_off.pop(key, None)
        self._paid_off[key] = now + owed_s
        if len(self._paid_off) > MAX_TRACKED:
            self._paid_off = dict(list(self._paid_off.items())[MAX_TRACKED // 2 :])
        return 0
