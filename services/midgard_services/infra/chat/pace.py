"""How fast a player may write."""

import time
from collections.abc import Callable, Hashable
from typing import Final

WINDOW_S: Final = 60


class Pace:
    """Counts over a sliding minute, and forgets whoever has been silent for one."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # Least recently heard first.
        self._heard: dict[Hashable, list[float]] = {}

    def wait_s(self, key: Hashable, most: int) -> float:
        """Count a message and give 0, or else give the seconds until one would be allowed."""
        now = self._clock()
        heard = self._heard
        while heard and now - heard[oldest := next(iter(heard))][-1] >= WINDOW_S:
            del heard[oldest]
        times = [at for at in heard.get(key, ()) if now - at < WINDOW_S]
        if len(times) >= most:
            return times[-most] + WINDOW_S - now
        heard.pop(key, None)
        heard[key] = [*times, now]
        return 0
