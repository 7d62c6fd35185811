"""Replay as an audit does it: every record is decided again, and compared."""

from collections.abc import Iterable

from midgard_contracts.records import WORLD_LOG
from midgard_services.audit import audit_logs
from midgard_services.bench.result import BenchError, Figure
from midgard_services.bench.stopwatch import rate_of
from midgard_services.bench.workload import Workload


def measure_audit(workload: Workload) -> list[Figure]:
    rate = rate_of(lambda: _audit(workload.history), workload.seconds)
    return [Figure("audit_events_per_s", round(rate), "events a second")]


def _audit(lines: Iterable[bytes]) -> int:
    report = audit_logs((WORLD_LOG, line) for line in lines)
    if report.verdict != "sound":
        raise BenchError(f"The bots' history fails its audit: {report.fault or report.verdict}.")
    return report.events
