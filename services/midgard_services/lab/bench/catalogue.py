"""Every benchmark by name, in the order of a full run."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Final

from midgard_services.lab.bench.commands import measure_commands
from midgard_services.lab.bench.cookbook import measure_cookbook
from midgard_services.lab.bench.crowd import measure_crowd
from midgard_services.lab.bench.feed import measure_feed
from midgard_services.lab.bench.greedy import measure_greedy
from midgard_services.lab.bench.hold import measure_hold
from midgard_services.lab.bench.idle import measure_idle
from midgard_services.lab.bench.landing import measure_landing
from midgard_services.lab.bench.questions import measure_questions
from midgard_services.lab.bench.replay import measure_audit, measure_fold, measure_rebuild
from midgard_services.lab.bench.restart import measure_restart
from midgard_services.lab.bench.result import Figure
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.steady import measure_steady, measure_views
from midgard_services.lab.bench.streams import measure_streams

BENCHMARKS: Final[Mapping[str, Callable[[Rig], Awaitable[list[Figure]]]]] = {
    "fold": measure_fold,
    "audit": measure_audit,
    "rebuild": measure_rebuild,
    "crowd": measure_crowd,
    "hold": measure_hold,
    "commands": measure_commands,
    "steady": measure_steady,
    "views": measure_views,
    "streams": measure_streams,
    "feed": measure_feed,
    "idle": measure_idle,
    "greedy": measure_greedy,
    "restart": measure_restart,
    "landing": measure_landing,
    "questions": measure_questions,
    "cookbook": measure_cookbook,
}

# These need a feed, a server that nobody has queried or a whole archive, so they run only if named.
BY_NAME_ONLY: Final = ("feed", "questions", "cookbook")
