"""How often a process collects garbage."""

import atexit
import gc
from typing import Final

# With Python's 700, what is merely in flight is taken for old, and soon brings on a collection of
# everything, which stalls the process.
_YOUNG_OBJECTS: Final = 20_000


def collect_garbage_seldom() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    # Python would walk every object several times as it exits, only to free memory.
    atexit.register(gc.freeze)
