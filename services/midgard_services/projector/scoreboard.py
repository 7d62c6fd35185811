"""Caches each leaderboard for a moment, so that many readers cannot slow down the fold."""

import asyncio
from typing import Final, NamedTuple

from midgard_contracts.state.world import World
from midgard_contracts.views import LeaderboardQuery, LeaderboardView
from midgard_projections.views.standings import Standings

# Ranking takes about a fiftieth of this time, so it uses at most about 2% of the process.
CACHED_S_PER_PLAYER: Final = 25e-6


class _Cached(NamedTuple):
    standings: Standings
    until: float


class Scoreboard:
    def __init__(self) -> None:
        self._cached: dict[str, _Cached] = {}

    def view(self, world: World, query: LeaderboardQuery) -> LeaderboardView:
        """`world` must have reached the query's `min_position`."""
        cached, now = self._cached.get(query.name), asyncio.get_running_loop().time()
        wanted = query.min_position if cached and now < cached.until else world.position
        if cached is None or cached.standings.position < wanted:
            until = now + CACHED_S_PER_PLAYER * len(world.players)
            cached = self._cached[query.name] = _Cached(Standings(world, query.name), until)
        return cached.standings.view(query)
