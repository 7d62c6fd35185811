"""Times work that can be done again and again."""

import time
from collections.abc import Callable


def rate_of(work: Callable[[], int], seconds: float) -> float:
    """Things a second, over whole runs that fill `seconds`. `work` says how many it did."""
    started = time.perf_counter()
    done = work()
    while (elapsed := time.perf_counter() - started) < seconds:
        done += work()
    return done / elapsed
