"""Commands of the map service."""

from typing import Annotated

from msgspec import Meta

from midgard_contracts.commands.base import Command, SendUnits
from midgard_contracts.values import Coordinate, Secret, VillageId


class JoinWorld(Command, frozen=True, tag="join_world"):
    """Enter the world, with a first village on a cell that the world picks.

    Some worlds ask for an `invitation` code. The service logs only its hash.
    """

    invitation: Annotated[Secret, Meta(max_length=64)] = ""


class FoundVillage(SendUnits, frozen=True, tag="found_village"):
    """Send settlers, with any escort, to found a village on an empty cell."""


class ClaimOasis(SendUnits, frozen=True, tag="claim_oasis"):
    """Attack an oasis to link it to a village. A held one must first lose its loyalty."""


class ReleaseOasis(Command, frozen=True, tag="release_oasis"):
    """Let an oasis that `village` holds go wild."""

    village: VillageId
    x: Coordinate
    y: Coordinate


MapCommand = JoinWorld | FoundVillage | ClaimOasis | ReleaseOasis
