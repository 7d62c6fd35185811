"""The rankings of players and alliances."""

from msgspec import Struct

from midgard_contracts.values import Id
from midgard_contracts.views.base import Offset, PagedQuery, View


class LeaderboardRow(Struct, frozen=True):
    rank: int
    id: int
    name: str
    score: int


class LeaderboardView(View, frozen=True):
    """With `find`, `offset` says where the page that was found starts."""

    name: str
    rows: list[LeaderboardRow]
    next_offset: int | None
    next: str | None = None
    offset: int = 0


class LeaderboardQuery(PagedQuery, frozen=True, tag="leaderboard"):
    """`find` asks for the page that has this player or alliance, in place of `offset`."""

    name: str
    at_ms: Offset | None = None
    find: Id | None = None
