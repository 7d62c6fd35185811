"""One world's clock, winner and ruleset."""

from msgspec import Struct

from midgard_contracts.commands.admin import ClockMode
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views.base import Query, View


class WinnerView(Struct, frozen=True):
    player_id: int
    name: str
    alliance_id: int | None
    at_ms: int


class WorldView(View, frozen=True):
    """`hash` is that of the record at `position`. `server_time` is RFC 3339."""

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


class RulesetView(View, frozen=True):
    ruleset: Ruleset


class WorldQuery(Query, frozen=True, tag="world"):
    pass


class RulesetQuery(Query, frozen=True, tag="ruleset"):
    pass
