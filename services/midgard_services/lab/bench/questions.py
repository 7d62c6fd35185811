"""What an operator's and an analyst's questions cost on a running world, and its caches' disk."""

import time
from contextlib import aclosing
from pathlib import Path
from statistics import median
from typing import Final

import msgspec

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.records import Record
from midgard_contracts.values import DAY_MS
from midgard_services.infra.bus import RecordLog
from midgard_services.lab.bench.processes import MIDGARD, running, silence
from midgard_services.lab.bench.result import BenchError, Figure, at_most, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.workload import WORLD

_RUNS: Final = 3
_FIRST_QUERY: Final = "SELECT count(*) FROM battles"


async def measure_questions(rig: Rig) -> list[Figure]:
    """The same questions go to the whole history and to its first tenth."""
    server, tenth = await rig.server(), rig.workload.records // 10
    first_sql_s = await _timed(rig, ["sql", _FIRST_QUERY])
    stream = await server.bus.streams.jetstream.stream_info(RecordLog(server.bus, WORLD).stream)
    figures = [
        Figure("first_sql_s", round(first_sql_s, 2), "s for the first query", at_most(5)),
        Figure("log_mb", round(stream.state.bytes / 1e6, 1), "MB of records on the broker"),
        Figure("caches_mb", round(_size(rig.folder.projections) / 1e6, 1), "MB of projections"),
        ratio(
            "caches_vs_log",
            _size(rig.folder.projections),
            stream.state.bytes,
            "the log",
            at_most(2),
        ),
    ]
    async with aclosing(rig.beside("questions", lambda each: each.position <= tenth)) as shorter:
        await shorter.server()
        for name, arguments in _questions_about(shorter).items():
            short_s = median([await _timed(shorter, arguments) for _ in range(_RUNS)])
            long_s = median([await _timed(rig, arguments) for _ in range(_RUNS)])
            # The others are about one player or place, but this reads everybody's day.
            target = None if name == "suspects" else at_most(2)
            figures += [
                Figure(f"{name}_s", round(long_s, 2), "s from start to exit", target),
                ratio(f"{name}_at_10x_history", long_s, short_s, "as long", at_most(1.5)),
            ]
    return figures


def _questions_about(rig: Rig) -> dict[str, list[str]]:
    """About the history's last battle, its attacker, and the day that led up to it."""
    for line in reversed(rig.workload.sample):
        record = msgspec.json.decode(line, type=Record)
        for battle in record.events:
            if isinstance(battle, BattleFought):
                day = ["--from", f"{max(0, record.at_ms - DAY_MS)}ms", "--to", f"{record.at_ms}ms"]
                return {
                    "history": ["history", "--player", str(battle.attacker.player), *day],
                    "ledger": ["ledger", "--village", str(battle.attacker.village), *day],
                    "explain": ["explain", "--battle", str(record.position)],
                    "suspects": ["suspects", *day],
                }
    raise BenchError("The first tenth of the history has no battle. Give more --days.")


async def _timed(rig: Rig, arguments: list[str]) -> float:
    log, started = rig.scratch / "question.log", time.perf_counter()
    async with running(MIDGARD, *arguments, "--data", rig.folder.path, log=log) as command:
        await command.communicate()
    if command.returncode:
        raise silence(log)
    return time.perf_counter() - started


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
