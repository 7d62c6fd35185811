"""Each query of the cookbook as an analyst runs it: in the sandbox, its start included."""

import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import msgspec

from midgard_contracts.analysis import RunSql, SqlAnswer, SqlQuery
from midgard_projections.cookbook import recipes
from midgard_services.infra.archive import open_archive
from midgard_services.lab.bench.result import Figure, percentile
from midgard_services.lab.bench.rig import Rig
from midgard_services.projector.offline import analyst_of_entries

_ANY_AGE_S: Final = 86_400
_SIZE: Final = "SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM events)"


async def measure_cookbook(rig: Rig) -> list[Figure]:
    """On the whole archive, however long the history is."""
    with open_archive(rig.find_archive()) as archive:
        return await _measure(archive.entries(), rig.seconds)


async def _measure(entries: Iterable[tuple[str, bytes]], seconds: float) -> list[Figure]:
    async def timed(query: str) -> tuple[float, bytes]:
        started = time.perf_counter()
        answer = await analyst.run_sql(RunSql(SqlQuery(query, max_age_s=_ANY_AGE_S)))
        return time.perf_counter() - started, answer

    async def median_ms(query: str) -> int:
        runs: list[float] = []
        while sum(runs) < seconds / 2:
            runs.append((await timed(query))[0])
        return round(1_000 * percentile(runs, 50))

    with TemporaryDirectory(prefix="midgard-bench-") as folder:
        started = time.perf_counter()
        async with analyst_of_entries(entries, Path(folder)) as analyst:
            projecting_s = time.perf_counter() - started
            copying_s, answer = await timed(_SIZE)
            floor_ms = await median_ms("SELECT 1")
            times = {recipe.name: await median_ms(recipe.query) for recipe in recipes()}
    [[orders, events]] = msgspec.json.decode(answer, type=SqlAnswer).rows
    return [
        Figure("cookbook_orders", orders, "orders in the round"),
        Figure(
            "projection_events_per_s", round(events / projecting_s), "events projected a second"
        ),
        Figure("first_query_s", round(copying_s, 1), "s for the first query, which copies history"),
        Figure("empty_query_ms", floor_ms, "ms for SELECT 1"),
        *(Figure(f"cookbook_{name}_ms", ms, f"ms for {name}") for name, ms in times.items()),
        Figure("cookbook_slowest_ms", max(times.values()), "ms for the slowest recipe"),
    ]
