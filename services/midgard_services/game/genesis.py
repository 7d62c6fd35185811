"""The order that makes a world."""

from decimal import Decimal, InvalidOperation
from typing import Final

from midgard_contracts.commands.admin import MAX_SPEED, ClockMode, CreateWorld, Registration
from midgard_contracts.records import Order
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.ruleset.schema import Ruleset

# The operator named on the orders that Midgard gives by itself.
SYSTEM: Final = "midgard"
SEED_BITS: Final = 256


def creation_order(
    rules: Ruleset,
    seed: int,
    clock: ClockMode = "wall",
    speed_thousandths: int = 1_000,
    operator: str = SYSTEM,
    revision: int = RULES_REVISION,
    starts_us: int = 0,
    registration: Registration = "open",
) -> Order:
    if not 0 <= seed < 2**SEED_BITS:
        raise ValueError(f"a seed must be from 0 to 2^{SEED_BITS} - 1")
    command = CreateWorld(
        f"{seed:064x}", rules, clock, speed_thousandths, revision, starts_us, registration
    )
    return Order(command, operator=operator)


def parse_speed(text: str) -> int:
    """A speed such as `1`, `0.5` or `3600`, in thousandths."""
    try:
        # Checked before any arithmetic, which would round a long number or overflow on a huge one.
        speed = Decimal(text)
        if 0 < speed <= MAX_SPEED and speed == round(speed, 3):
            return int(speed * 1_000)
    except InvalidOperation:
        pass
    raise ValueError(f"a speed must be from 0.001 to {MAX_SPEED}, with at most three decimals")
