"""Runs `midgard` as a user does: in a process of its own."""

import os
import subprocess
import sys

MIDGARD = [sys.executable, "-m", "midgard_services.cli"]


def environment(**variables):
    """Whatever the developer has set must not aim a test at their own worlds."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("MIDGARD_") or name in ("MIDGARD_NATS_SERVER", "MIDGARD_CHECKPOINTS")
    }
    return kept | {name: str(value) for name, value in variables.items()}


def midgard(*arguments, **variables):
    command = [*MIDGARD, *map(str, arguments)]
    return subprocess.run(command, env=environment(**variables), capture_output=True, text=True)


def start(*arguments, **variables):
    """In its own process group, as a shell would, so that a test can press Ctrl-C."""
    return subprocess.Popen(
        [*MIDGARD, *map(str, arguments)],
        env=environment(**variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )
