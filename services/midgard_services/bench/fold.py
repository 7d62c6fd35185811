"""Replay as a restart does it: verify the chain, decode each record, and evolve the state."""

from collections.abc import Iterable

from midgard_contracts.chain import ChainReader
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_services.bench.result import Figure
from midgard_services.bench.stopwatch import rate_of
from midgard_services.bench.workload import Workload


def measure_fold(workload: Workload) -> list[Figure]:
    rate = rate_of(lambda: _fold(workload.history), workload.seconds)
    return [Figure("fold_events_per_s", round(rate), "events a second")]


def _fold(lines: Iterable[bytes]) -> int:
    chain, world, events = ChainReader(Record), None, 0
    for line in lines:
        record = chain.read(line)
        world = fold(world, record)
        events += len(record.events)
    return events
