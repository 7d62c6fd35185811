"""One world's clock, winner and ruleset."""

from msgspec import Struct

from midgard_contracts.commands.admin import ClockMode, Registration
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views.base import Query, View


class WinnerView(Struct, frozen=True):
    player_id: int
    name: str
    alliance_id: int | None
    at_ms: int


class YggdrasilView(Struct, frozen=True):
    """Who holds Yggdrasil, and when their side wins if it goes on holding it."""

    player_id: int
    alliance_id: int | None
    wins_at_ms: int


class WorldView(View, frozen=True):
    """`hash` is that of the record at `position`. `server_time` and `starts_at` are RFC 3339.

    `starts_at` is null once the round has started. A round can have `ended_ms` and no `winner`.
    """

    name: str
    hash: str
    now_ms: int
    speed: float
    paused: bool
    clock: ClockMode
    server_time: str
    ruleset: str
    players: int
    winner: WinnerView | None
    yggdrasil: YggdrasilView | None = None
    starts_at: str | None = None
    ended_ms: int | None = None
    registration: Registration = "open"
    seed_commitment: str = ""


class RulesetView(View, frozen=True):
    ruleset: Ruleset


class WorldQuery(Query, frozen=True, tag="world"):
    pass


class RulesetQuery(Query, frozen=True, tag="ruleset"):
    pass
