"""Runs `midgard` with its wall clock off by some seconds: `python -m THIS SECONDS ARGUMENTS`.

Only this process's clock is wrong. Linux has no namespace for the wall clock, and Go reads it
without the C library, so a NATS node cannot be treated likewise.
"""

import runpy
import sys
import time
from unittest.mock import patch

if __name__ == "__main__":
    _offset_ns, _true_ns = int(sys.argv.pop(1)) * 10**9, time.time_ns
    with (
        patch("time.time_ns", lambda: _true_ns() + _offset_ns),
        patch("time.time", lambda: (_true_ns() + _offset_ns) / 1e9),
    ):
        runpy.run_module("midgard_services.cli", run_name="__main__")
