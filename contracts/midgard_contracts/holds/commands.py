"""What a player may ask in their hold. None of it is an order to an adventurer."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.command_base import Command
from midgard_contracts.holds.rules import MAX_SIZE, BountyKind
from midgard_contracts.values import Amount, HoldId, OtherId, OtherKind

TileCoordinate = Annotated[int, Meta(ge=0, le=MAX_SIZE - 1)]


class InHold(Command, frozen=True):
    """A command for one of the sender's holds."""

    hold: HoldId


class PlaceBuilding(InHold, frozen=True, tag="place_building"):
    """Buy a building, with its middle on a tile. It stands at once."""

    kind: OtherKind
    x: TileCoordinate
    y: TileCoordinate


class ImproveBuilding(InHold, frozen=True, tag="improve_building"):
    """Buy a building's next level."""

    building: OtherId


class ResearchSkill(InHold, frozen=True, tag="research_skill"):
    """Buy a skill for every adventurer, present and to come."""

    skill: OtherKind


class PostBounty(InHold, frozen=True, tag="post_bounty"):
    """`explore` takes `x` and `y`. `kill` and `defend` take the id of their `target`."""

    kind: BountyKind
    x: TileCoordinate | None = None
    y: TileCoordinate | None = None
    target: OtherId | None = None
    reward: Amount | None = None


class RaiseBounty(InHold, frozen=True, tag="raise_bounty"):
    """Add `gold` to a bounty's reward."""

    bounty: OtherId
    gold: Amount


class WithdrawBounty(InHold, frozen=True, tag="withdraw_bounty"):
    """Take back a bounty that nobody has taken, with its reward."""

    bounty: OtherId


class PauseHold(InHold, frozen=True, tag="pause_hold"):
    """Stop a hold's ticks at once, until `resume_hold`. Its other commands still work."""


class ResumeHold(InHold, frozen=True, tag="resume_hold"):
    """Let a paused hold run again."""


HoldCommand = (
    PauseHold
    | ResumeHold
    | PlaceBuilding
    | ImproveBuilding
    | ResearchSkill
    | PostBounty
    | RaiseBounty
    | WithdrawBounty
)
