"""Exact arithmetic in whole numbers."""

from collections.abc import Sequence
from math import isqrt


def round_half_up(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def round_up(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def root_up(square: int) -> int:
    return isqrt(square - 1) + 1 if square else 0


def apportion(amount: int, weights: Sequence[int]) -> list[int]:
    """Split in proportion to the weights, by largest remainder. Ties go to the earlier."""
    total = sum(weights)
    if not (total and amount):
        return [0] * len(weights)
    shares = [amount * weight // total for weight in weights]
    if left := amount - sum(shares):
        remainders = [amount * weight % total for weight in weights]
        by_remainder = sorted(range(len(weights)), key=remainders.__getitem__, reverse=True)
        for index in by_remainder[:left]:
            shares[index] += 1
    return shares
