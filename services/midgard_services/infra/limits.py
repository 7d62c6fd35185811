"""Rate limits. Both kinds remember at most `MAX_TRACKED` keys, and forget the quietest first."""

import time
from collections.abc import Callable, Hashable
from typing import Final, TypeVar

MAX_TRACKED: Final = 100_000
DAY_S: Final = 86_400
# What one account may add to a world's order log and record log together, before compression.
LOG_BYTES_PER_DAY: Final = 30_000_000
LOG_BYTES_AT_ONCE: Final = 5_000_000

T = TypeVar("T")


class RateLimiter:
    """A token bucket: each key may use `burst` at once, and `per_second` in the long run."""

    def __init__(
        self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._interval_s = 1 / per_second
        self._window_s = burst / per_second
        self._clock = clock
        # The time at which each key's bucket will be full again.
        self._full_at: dict[Hashable, float] = {}

    def wait_s(self, key: Hashable, cost: float = 1) -> float:
        """Charge the key and return 0, or return the seconds until it could be charged."""
        if not (wait_s := self.peek_s(key, cost)):
            self.charge(key, cost)
        return wait_s

    def peek_s(self, key: Hashable, cost: float) -> float:
        """The seconds until the key could be charged, which is 0 if it could be now."""
        over_s = self._owed_s(key, self._clock()) + cost * self._interval_s - self._window_s
        # Half an interval of slack keeps rounding from refusing the last of a burst.
        return over_s if over_s > self._interval_s / 2 else 0

    def charge(self, key: Hashable, cost: float) -> float:
        """Charge for what is done already, even into debt. Return the seconds until it is full."""
        now = self._clock()
        owed_s = self._owed_s(key, now) + cost * self._interval_s
        self._full_at = _with_newest(self._full_at, key, now + owed_s)
        return owed_s

    def debt_s(self, key: Hashable) -> float:
        """The seconds until the key is out of debt."""
        return max(self._owed_s(key, self._clock()) - self._window_s, 0)

    def owe_at_least(self, key: Hashable, owed_s: float) -> None:
        """Take over what `charge` returned in another process, if that one has seen more."""
        if owed_s > self._owed_s(key, now := self._clock()):
            self._full_at = _with_newest(self._full_at, key, now + owed_s)

    def _owed_s(self, key: Hashable, now: float) -> float:
        return max(self._full_at.get(key, now) - now, 0)


class WindowLimiter:
    """A sliding window, for a game rule such as "10 messages a minute" that must hold exactly.

    A token bucket cannot enforce that: it would allow a burst of 10, and 9 more within the minute.
    """

    def __init__(self, window_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._window_s = window_s
        self._clock = clock
        self._used_at: dict[Hashable, list[float]] = {}

    def wait_s(self, key: Hashable, most: int) -> float:
        """Count one use and return 0, or return the seconds until one would be allowed."""
        now = self._clock()
        times = [at for at in self._used_at.get(key, ()) if now - at < self._window_s]
        if len(times) >= most:
            return times[-most] + self._window_s - now
        self._used_at = _with_newest(self._used_at, key, [*times, now])
        return 0


def _with_newest(table: dict[Hashable, T], key: Hashable, value: T) -> dict[Hashable, T]:
    """Store the key last. If the table is then too large, return only its newer half."""
    table.pop(key, None)
    table[key] = value
    return dict(list(table.items())[MAX_TRACKED // 2 :]) if len(table) > MAX_TRACKED else table


def log_bytes_limiter(clock: Callable[[], float] = time.monotonic) -> RateLimiter:
    """The resolver and the command services must measure an account's log bytes alike."""
    return RateLimiter(LOG_BYTES_PER_DAY / DAY_S, LOG_BYTES_AT_ONCE, clock)
