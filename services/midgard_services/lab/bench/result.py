"""What a benchmark gives: figures, or the reason why it has none."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple


class BenchError(Exception):
    """A benchmark could not run, or its figures would mean nothing. The message says why."""


class Target(NamedTuple):
    side: Literal["at least", "at most"]
    bound: float

    def is_met_by(self, value: float) -> bool:
        return value >= self.bound if self.side == "at least" else value <= self.bound


class Figure(NamedTuple):
    """`key` names it in `--json`, and ends with its unit, if it has one."""

    key: str
    value: float
    label: str
    target: Target | None = None


def at_least(bound: float) -> Target:
    return Target("at least", bound)


def at_most(bound: float) -> Target:
    return Target("at most", bound)


def ratio(key: str, ours: float, reference: float, of: str, target: Target) -> Figure:
    return Figure(key, round(ours / reference, 3), f"times {of}", target)


def latency(name: str, waits_s: Sequence[float], of: str, aim_ms: int = 0) -> list[Figure]:
    """The p50 and the p99, which is the one that has the aim."""
    if not waits_s:
        raise BenchError(f"Nothing was measured {of}. Give it more --seconds or --players.")
    p50, p99 = (round(1_000 * percentile(waits_s, percent), 2) for percent in (50, 99))
    return [
        Figure(f"{name}_p50_ms", p50, f"ms {of}, p50"),
        Figure(f"{name}_p99_ms", p99, f"ms {of}, p99", at_most(aim_ms) if aim_ms else None),
    ]


def percentile(values: Sequence[float], percent: int) -> float:
    """The least of the values that this share of them does not exceed."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
