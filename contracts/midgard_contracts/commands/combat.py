"""Commands of the combat service."""

from midgard_contracts.commands.base import SendUnits


class Attack(SendUnits, frozen=True, tag="attack"):
    """Fight to the end, and carry off as much as the survivors can."""


class Raid(SendUnits, frozen=True, tag="raid"):
    """Fight with small losses, and carry off half as much as an attack."""


CombatCommand = Attack | Raid
