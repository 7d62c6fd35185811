"""Benchmarks. Each is one file, with a function from the shared workload to its figures."""

from collections.abc import Callable, Mapping
from typing import Final

from midgard_services.bench.audit import measure_audit
from midgard_services.bench.commands import measure_commands
from midgard_services.bench.cookbook import measure_cookbook
from midgard_services.bench.fold import measure_fold
from midgard_services.bench.hold import measure_hold
from midgard_services.bench.result import BenchError, Figure
from midgard_services.bench.workload import Workload

BENCHMARKS: Final[Mapping[str, Callable[[Workload], list[Figure]]]] = {
    "commands": measure_commands,
    "fold": measure_fold,
    "audit": measure_audit,
    "cookbook": measure_cookbook,
    "hold": measure_hold,
}

__all__ = ["BENCHMARKS", "BenchError", "Figure", "Workload"]
