"""What all commands share."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.command_base import Command as Command
from midgard_contracts.fields import Meaning
from midgard_contracts.ruleset.schema import Level
from midgard_contracts.values import MAX_ID, Army, Coordinate, VillageId

# Both are checked against the ruleset's figures for the `BuildingKind` in the same message.
BuildingIndex = Annotated[int, Meta(ge=0, le=999), Meaning.BUILDING_INDEX]
LevelOfBuilding = Annotated[Level, Meaning.BUILDING_LEVEL]

GameTime = Annotated[int, Meta(ge=0, le=MAX_ID)]


class Departure(Command, frozen=True, kw_only=True):
    """Starts a march: at once, or with `arrive_at_ms` by itself, in time to arrive just then."""

    arrive_at_ms: GameTime | None = None


class UnitsDeparture(Departure, frozen=True, kw_only=True):
    """With `allow_fewer`, a march that lacks some of its units leaves with those that are there."""

    allow_fewer: bool = False


class SendUnits(UnitsDeparture, frozen=True):
    """Units that set out from one of the sender's villages for a cell."""

    village: VillageId
    x: Coordinate
    y: Coordinate
    units: Army
