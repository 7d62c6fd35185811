"""What a server costs while its world runs in real time and nobody plays."""

import asyncio
import time
from typing import Final

from midgard_services.lab.bench.processes import cpu_time_s
from midgard_services.lab.bench.result import Figure, at_most
from midgard_services.lab.bench.rig import Rig

_AIM_PERCENT: Final = 5


async def measure_idle(rig: Rig) -> list[Figure]:
    server = await rig.server()
    await asyncio.sleep(rig.seconds / 2)  # a snapshot or a commit may still be under way
    started, before_s = time.perf_counter(), cpu_time_s(server.processes())
    await asyncio.sleep(rig.seconds)
    percent = 100 * (cpu_time_s(server.processes()) - before_s) / (time.perf_counter() - started)
    label = "% of a core, for all its processes"
    return [Figure("idle_cpu_percent", round(percent, 1), label, at_most(_AIM_PERCENT))]
