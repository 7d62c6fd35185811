"""Keeps each leaderboard's standings for a moment, so that no flood of readers slows the fold."""

import asyncio
from typing import Final, NamedTuple

from midgard_contracts.state.world import World
from midgard_contracts.views import LeaderboardQuery, LeaderboardView
from midgard_projections.views.standings import Standings

# Ranking takes about a fiftieth of this.
KEPT_S_PER_PLAYER: Final = 25e-6


class _Kept(NamedTuple):
    standings: Standings
    until: float


class Scoreboard:
    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}

    def view(self, world: World, query: LeaderboardQuery) -> LeaderboardView:
        """`world` must have reached the query's `min_position`."""
        kept, now = self._kept.get(query.name), asyncio.get_running_loop().time()
        wanted = query.min_position if kept and now < kept.until else world.position
        if kept is None or kept.standings.position < wanted:
            until = now + KEPT_S_PER_PLAYER * len(world.players)
            kept = self._kept[query.name] = _Kept(Standings(world, query.name), until)
        return kept.standings.view(query)
