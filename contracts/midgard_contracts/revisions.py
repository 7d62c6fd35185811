"""The revisions of the rules, and the changes of behaviour that each one brought.

Every world and every hold is at one revision. A rule whose outcome has changed keeps both
branches and asks `world.has(Change.NAME)` or `hold.has(Change.NAME)`, so that old records are
still decided as they were. docs/changing-the-rules.md walks through it.
"""

from dataclasses import dataclass
from enum import Enum, unique
from typing import Final

FIRST_REVISION: Final = 1
# New worlds start at this revision, and a resolver moves older worlds to it.
RULES_REVISION: Final = 2


@unique
class Change(Enum):
    """Each line reads `NAME = revision, "What happens from that revision on."`."""

    # Villages
    LAZY_TRAINING = 2, "Trained units go on record when their village is next touched."

    OVERFLOW_REPORTED = 2, "A player is told when goods reach a store that cannot hold them all."

    # Movements and trade
    EXACT_TIMED_MARCHES = 2, "A timed march arrives at its time even if its units became faster."
    OFFERS_EXPOSED = 2, "The goods of an offer are looted, and decay, as if they were in the store."

    # Combat
    PROTECTION_AT_DEPARTURE = 2, "A march lands on the player that it lawfully left for, if any."
    SCOUTING_ENDS_SHIELD = 2, "A beginner who scouts a player loses their shield."
    GUESTS_LIFT_SHIELD = 2, "A shield does not cover a village that hosts another player's units."
    AGGRESSION_LASTS = (
        2,
        "A small player is not protected while their attack is out.",
    )

    # Operators' commands
    BANS_STOP_ALL = 2, "A ban or an erasure ends all that acts for a player, and their offices."

    def __init__(self, revision: int, summary: str) -> None:
        self.revision = revision
        self.summary = summary


@dataclass(frozen=True)
class Since:
    """Declares the revision that added a field: `loot: Annotated[int, Since(2)] = 0`.

    The records and digests of older revisions leave the field out, whatever a rule puts in it.
    """

    revision: int


def changes_between(old: int, new: int) -> list[Change]:
    """What a move from one revision to another brings, in the order in which to migrate."""
    brought = [change for change in Change if old < change.revision <= new]
    return sorted(brought, key=lambda change: change.revision)


def require_known(revision: int) -> None:
    """Raise `ValueError` unless this release has the revision.

    Records call it as they are decoded, so every reader stops before it acts on a newer log.
    """
    if revision > RULES_REVISION:
        raise ValueError(
            f"it needs revision {revision} of the rules, and this release ends at {RULES_REVISION}"
        )
