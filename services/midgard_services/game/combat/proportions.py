"""Losses and siege damage that follow from x, a power of A / D.

With x² = p / q in whole numbers, each comparison is made between squares, and so is exact.
"""

from bisect import bisect_left
from math import isqrt

from midgard_contracts.ruleset.schema import LossRules, SiegeRules
from midgard_contracts.values import Units
from midgard_services.game.kernel.arithmetic import root_up, round_up


def survivors(rules: LossRules, units: Units, own: int, other: int, is_raid: bool) -> Units:
    """Of each kind, rounded half up: x / (1 + x) after a raid, and else 1 - 1 / x."""
    p, q = own**rules.exponent_halves, other**rules.exponent_halves
    kept = {kind: _kept(count, p, q, is_raid) for kind, count in units.items()}
    return {kind: count for kind, count in kept.items() if count}


def damage_hundredths(rules: SiegeRules, engines: int, attack: int, defence: int) -> int:
    """The share of engines that fire is x / 2 up to x = 1, and 1 - 1 / (2 x) above."""
    p, q = attack**rules.exponent_halves, defence**rules.exponent_halves
    half = (50 * engines) ** 2
    if p > q:
        fired = 100 * engines - root_up(round_up(half * q, p))
    else:
        fired = isqrt(half * p // q) if q else 0
    return max(0, fired - rules.wasted_hundredths)


def level_after(level: int, hundredths: int) -> int:
    """Going from level L to L - 1 takes L of the damage."""
    while level and hundredths >= 100 * level:
        hundredths -= 100 * level
        level -= 1
    return level


def _kept(count: int, p: int, q: int, is_raid: bool) -> int:
    def is_too_many(kept: int) -> bool:
        left = (2 * kept - 1 if is_raid else 2 * count) ** 2
        return left * q > (2 * count - 2 * kept + 1) ** 2 * p

    return bisect_left(range(1, count + 1), True, key=is_too_many)
