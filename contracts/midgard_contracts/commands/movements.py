"""Commands of the movements service."""

from midgard_contracts.commands.base import Command, SendUnits
from midgard_contracts.values import Army, Id


class Reinforce(SendUnits, frozen=True, tag="reinforce"):
    """Station units in one's own or an ally's village or oasis."""


class RecallMarch(Command, frozen=True, tag="recall_march"):
    """Turn back a march that has only just left."""

    march: Id


class WithdrawUnits(Command, frozen=True, tag="withdraw_units"):
    """Bring one's own garrison home: all of it, or the given `units`."""

    garrison: Id
    units: Army | None = None


MovementsCommand = Reinforce | RecallMarch | WithdrawUnits
