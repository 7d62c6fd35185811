"""What all commands share."""

from typing import Annotated

from msgspec import Meta, Struct

from midgard_contracts.values import Army, Coordinate, Id

BuildingIndex = Annotated[int, Meta(ge=0, le=999)]


class Command(
    Struct, frozen=True, tag_field="type", forbid_unknown_fields=True, omit_defaults=True
):
    """What a client asks. An unknown field is an error."""


class SendUnits(Command, frozen=True):
    """Units that set out from one of the sender's villages for a cell."""

    village: Id
    x: Coordinate
    y: Coordinate
    units: Army
