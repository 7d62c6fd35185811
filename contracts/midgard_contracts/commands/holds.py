"""Commands about holds. What a player does inside one is in `holds.commands`."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.commands.base import Command
from midgard_contracts.holds.commands import HoldCommand
from midgard_contracts.values import HoldId, VillageId

MAX_STEP_TICKS: Final = 3_000


class FoundHold(Command, frozen=True, tag="found_hold"):
    """Found a hold, which sends its tribute to this village."""

    village: VillageId


class StepHold(OperatorCommand, frozen=True, tag="step_hold"):
    """Play a hold on by some ticks, in a world with a manual clock."""

    hold: HoldId
    ticks: Annotated[int, Meta(ge=1, le=MAX_STEP_TICKS)]


# These go to their hold's log, and never reach the resolver.
LoggedInHold = HoldCommand | StepHold
HoldsCommand = FoundHold | LoggedInHold


class PayTribute(OperatorCommand, frozen=True, tag="pay_tribute"):
    """The holds service tells that a stronghold is razed. It may tell more than once."""

    hold: HoldId
    stronghold: int


class EndHold(OperatorCommand, frozen=True, tag="end_hold"):
    """The holds service tells how a hold's game came out."""

    hold: HoldId
    outcome: Literal["won", "lost"]
