"""Every benchmark by name, in the order of a full run."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Final

from midgard_services.bench.commands import measure_commands
from midgard_services.bench.cookbook import measure_cookbook
from midgard_services.bench.hold import measure_hold
from midgard_services.bench.replay import measure_audit, measure_fold, measure_rebuild
from midgard_services.bench.result import Figure
from midgard_services.bench.rig import Rig
from midgard_services.bench.steady import measure_steady

BENCHMARKS: Final[Mapping[str, Callable[[Rig], Awaitable[list[Figure]]]]] = {
    "fold": measure_fold,
    "audit": measure_audit,
    "rebuild": measure_rebuild,
    "hold": measure_hold,
    "commands": measure_commands,
    "steady": measure_steady,
    "cookbook": measure_cookbook,
}

# It projects a whole archive for itself, and so runs only when it is named.
BY_NAME_ONLY: Final = ("cookbook",)
