"""A round's life around its log: invitations, changes of rules, results and the hall of fame."""

from typing import Annotated

from msgspec import Meta, Struct

from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views import LeaderboardRow, Query, WinnerView


class Results(Struct, frozen=True):
    """How a round ended, with the top ten of each leaderboard.

    `hash` is that of the record at `position`, when the results were taken. `recorded_at` is that
    moment, in RFC 3339. A `retired` world is no longer on the server.
    """

    world: str
    ruleset: str
    position: int
    hash: str
    ended_ms: int
    recorded_at: str
    players: int
    winner: WinnerView | None
    winning_alliance: str | None
    leaderboards: dict[str, list[LeaderboardRow]]
    retired: bool = False


class ResultsQuery(Query, frozen=True):
    pass


class HallOfFame(Struct, frozen=True):
    """The latest 100 rounds that have ended, newest first."""

    rounds: list[Results]


class DefaultWorld(Struct, frozen=True, forbid_unknown_fields=True):
    world: Annotated[str, Meta(max_length=40)]


class NewInvitations(Struct, frozen=True, forbid_unknown_fields=True):
    """So many codes, each of which lets `uses` accounts join."""

    count: Annotated[int, Meta(ge=1, le=500)] = 1
    uses: Annotated[int, Meta(ge=1, le=1_000_000)] = 1


class Invitations(Struct, frozen=True):
    """The codes are never shown again, since the log has only their hashes."""

    codes: list[str]
    position: int


class RulesetDraft(Struct, frozen=True, forbid_unknown_fields=True):
    """The text of a ruleset file. With `extends = "current"`, it changes the world's own rules."""

    text: str


class RulesetPreview(Struct, frozen=True):
    """What activating `ruleset` would change. Nothing has been changed yet."""

    changes: list[str]
    ruleset: Ruleset
