"""The machine's clock, in the unit that the logs use."""

import time
from datetime import datetime


def system_wall_us() -> int:
    """Microseconds since the Unix epoch."""
    return time.time_ns() // 1_000


def wall_us_of(moment: datetime) -> int:
    return round(moment.timestamp() * 1_000_000)
