"""What a benchmark gives: figures, or the reason why it has none."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class BenchError(Exception):
    """A benchmark could not run, or its figures would mean nothing. The message says why."""


class Figure(NamedTuple):
    """`key` names it in `--json`, and ends with its unit, if it has one."""

    key: str
    value: float
    label: str


def percentile(values: Sequence[float], percent: int) -> float:
    """The least of the values that this share of them does not exceed."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
