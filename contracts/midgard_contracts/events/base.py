"""What all events share."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.values import PlayerRef

DueKind = Literal[
    "arrival",
    "departure",
    "sighting",
    "succession",
    "treaty_end",
    "build",
    "training",
    "famine",
    "beginner_bonus",
    "idleness",
    "npc_regrowth",
    "oasis_regrowth",
    "rate_review",
    "final_count",
    "victory",
    "ban_end",
    "vacation",
]


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    """What came of a cause. It carries outcomes, so that folding it needs no formula."""


class OwnEvent(Event, frozen=True):
    """An event that only `player` sees. Player 0 is nobody."""

    player: PlayerRef


class ReportEvent(OwnEvent, frozen=True):
    """An event that `player` keeps as a report."""


class PublicEvent(Event, frozen=True):
    """An event that everyone sees."""
