"""Commands of the movements service."""

from midgard_contracts.commands.base import Command, Departure, SendUnits
from midgard_contracts.values import Army, Coordinate, GarrisonId, Goods, MarchId, VillageId


class Reinforce(SendUnits, frozen=True, tag="reinforce"):
    """Station units in one's own or an ally's village or oasis."""


class RecallMarch(Command, frozen=True, tag="recall_march"):
    """Turn back a march that has only just left."""

    march: MarchId


class WithdrawUnits(Command, frozen=True, tag="withdraw_units"):
    """Bring one's own garrison home: all of it, or the given `units`."""

    garrison: GarrisonId
    units: Army | None = None


class DismissGuests(Command, frozen=True, tag="dismiss_guests"):
    """Send home a garrison that stands in one's own village or oasis."""

    garrison: GarrisonId


class SendResources(Departure, frozen=True, tag="send_resources"):
    """Send merchants with resources to any player's village."""

    village: VillageId
    x: Coordinate
    y: Coordinate
    resources: Goods


MovementsCommand = Reinforce | RecallMarch | WithdrawUnits | DismissGuests | SendResources
