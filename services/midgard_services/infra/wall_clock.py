"""The machine's clock, in the unit that the logs use."""

import time


def system_wall_us() -> int:
    """Microseconds since the Unix epoch."""
    return time.time_ns() // 1_000
