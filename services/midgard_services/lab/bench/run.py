"""Runs the chosen benchmarks, one after another, on a shared rig in a temporary folder."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import uvloop

from midgard_contracts.client import ClientError
from midgard_contracts.values import DAY_MS
from midgard_services.infra.open_files import raise_open_files_limit
from midgard_services.lab.bench.catalogue import BENCHMARKS
from midgard_services.lab.bench.machine import doubts
from midgard_services.lab.bench.result import Figure
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.rounds import played_round
from midgard_services.lab.bench.workload import SCRIPT_DAYS
from midgard_services.operations.errors import ToolError

Show = Callable[[str, list[Figure]], None]


class Plan(NamedTuple):
    """The workload. With no `log`, `players` bots play a round to make one."""

    log: Path | None
    players: int
    days: int
    seconds: float
    rate: int


def run_benchmarks(
    names: Sequence[str], plan: Plan, say: Callable[[str], None], show: Show
) -> None:
    """Call `say` with progress and warnings, and `show` with each benchmark's name and figures."""
    log, players, days, seconds, rate = plan
    raise_open_files_limit()
    with TemporaryDirectory(prefix="midgard-bench-") as scratch:
        for doubt in doubts(Path(scratch)):
            say(f"Warning: {doubt}")
        archive = cache(lambda: log or played_round(players, days + SCRIPT_DAYS, say))
        rig = Rig(
            archive, lambda each: each.at_ms <= days * DAY_MS, seconds, Path(scratch), say, rate
        )
        try:
            uvloop.run(_measure(rig, names, show))
        except* ClientError as errors:
            raise ToolError(f"The server failed its operator: {errors.exceptions[0]!r}") from None


async def _measure(rig: Rig, names: Sequence[str], show: Show) -> None:
    async with aclosing(rig):
        for name in names:
            show(name, await BENCHMARKS[name](rig))
    show("workload", rig.sizes())
