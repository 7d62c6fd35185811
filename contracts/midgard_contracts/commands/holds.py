"""What a world is asked about holds. What is done inside one is in `holds.commands`."""

from typing import Literal

from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.commands.base import Command
from midgard_contracts.values import Id


class FoundHold(Command, frozen=True, tag="found_hold"):
    """Found a hold, which sends its tribute to this village."""

    village: Id


class PayTribute(OperatorCommand, frozen=True, tag="pay_tribute"):
    """The holds service tells that a stronghold is razed. It may tell more than once."""

    hold: Id
    stronghold: int


class EndHold(OperatorCommand, frozen=True, tag="end_hold"):
    """The holds service tells how a hold's game came out."""

    hold: Id
    outcome: Literal["won", "lost"]
