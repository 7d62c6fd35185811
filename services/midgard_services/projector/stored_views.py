"""The views that DuckDB answers: the map, the leaderboards, reports, search and staff actions."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final, assert_never

import msgspec
from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from midgard_contracts import views
from midgard_contracts.views.map import SMALL_MAP_RADIUS
from midgard_contracts.visibility import Viewer
from midgard_projections.store.database import STAMP
from midgard_projections.store.rows import terrain_of
from midgard_projections.views import map as maps
from midgard_projections.views.leaderboards import leaderboard_view
from midgard_projections.views.rankings import WEEK_MS, is_weekly
from midgard_projections.views.reading import Stamp
from midgard_projections.views.reports import reported_battle, reports_view
from midgard_projections.views.search import search_view
from midgard_projections.views.staff_actions import staff_actions_view
from midgard_services.game.combat.explanation import explain
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import Lane, Store
from midgard_services.projector.view_cache import Answer, Source, ViewCache
from midgard_services.projector.work import timed

StoredQuery = (
    views.MapQuery
    | views.AtlasQuery
    | views.LeaderboardQuery
    | views.ReportsQuery
    | views.MapDumpQuery
    | views.SearchQuery
    | views.StaffActionsQuery
    | views.ExplanationQuery
)

# How long an outdated answer is still given to a client that asks for no `min_position`.
STALE_S: Final = 0.25
WHOLE_MAP_STALE_S: Final = 2.0
# A warm answer is replaced as soon as DuckDB can, so waiting for that only makes a reader slower.
WARM_STALE_S: Final = 1.0

_encode: Final = msgspec.json.Encoder().encode


class StoredViews:
    def __init__(self, follower: Follower, store: Store) -> None:
        self.cache = ViewCache(follower)
        self._follower = follower
        self._store = store
        self._terrain = terrain_of(follower.projection.world)
        self._sites = Source(self._load_sites, self._map_changed, WARM_STALE_S, keeps_warm=True)

    @staticmethod
    def is_cached(query: StoredQuery) -> bool:
        if isinstance(query, views.MapQuery):
            # Putting a wider window together would hold up the fold, so it is read in a thread.
            return query.at_ms is None and query.radius <= SMALL_MAP_RADIUS
        if isinstance(query, views.AtlasQuery | views.LeaderboardQuery):
            return query.at_ms is None
        return isinstance(query, views.MapDumpQuery)

    async def cached(self, viewer: Viewer, query: StoredQuery) -> bytes:
        """The fold must have reached the query's `min_position`."""
        least, key = query.min_position, replace(query, min_position=0)
        world = self._follower.projection.world
        match query:
            case views.MapQuery():
                stamp, sites = await self.cache.get("sites", self._sites, least)
                standpoint = maps.Standpoint.of(world, viewer)
                with timed():
                    return _encode(maps.window_view(stamp, sites, self._terrain, query, standpoint))
            case views.LeaderboardQuery():
                week = world.now_ms // WEEK_MS if is_weekly(query.name) else None
                source = self._board(query, world.now_ms)
                stamp, rest = await self.cache.get((key, week), source, least)
                return _stamped(stamp, rest)
            case views.AtlasQuery():
                load = partial(self._load, partial(_atlas, query=query), "whole")
                source = Source(load, self._map_changed, WHOLE_MAP_STALE_S)
                return _stamped(*await self.cache.get(key, source, least))
            case _:
                source = Source(
                    partial(self._load, _dump, "whole"), self._map_changed, WHOLE_MAP_STALE_S
                )
                return (await self.cache.get(key, source, least)).value

    async def read(self, viewer: Viewer, query: StoredQuery) -> bytes:
        """The rows must have reached the query's `min_position`."""
        view, lane = self._reader(viewer, query)
        return await self._store.read(lambda connection: _encode(view(connection)), lane)

    def _reader(
        self, viewer: Viewer, query: StoredQuery
    ) -> tuple[Callable[[DuckDBPyConnection], object], Lane]:
        world = self._follower.projection.world
        match query:
            case views.MapQuery():
                standpoint = maps.Standpoint.of(world, viewer)
                view = partial(
                    maps.map_view, terrain=self._terrain, query=query, standpoint=standpoint
                )
                return view, "whole" if query.at_ms is None else "past"
            case views.AtlasQuery():
                return partial(maps.atlas_view, query=query), "past"
            case views.LeaderboardQuery():
                return partial(leaderboard_view, query=query), "past"
            case views.ReportsQuery():
                return partial(reports_view, viewer=viewer, query=query), "quick"
            case views.ExplanationQuery():
                return partial(_explanation, viewer=viewer, position=query.position), "quick"
            case views.SearchQuery():
                return partial(search_view, query=query), "whole"
            case views.StaffActionsQuery():
                shows_all = viewer.operator or world.winner is not None
                return partial(staff_actions_view, query=query, shows_all=shows_all), "whole"
            case views.MapDumpQuery():
                return maps.map_dump, "whole"
            case _:
                assert_never(query)

    def _board(self, query: views.LeaderboardQuery, now_ms: int) -> Source[bytes]:
        def ranked(connection: DuckDBPyConnection) -> Answer[bytes]:
            return _unstamped(msgspec.structs.asdict(leaderboard_view(connection, query, now_ms)))

        def changed_at() -> int:
            return self._follower.projection.scores_changed

        if is_weekly(query.name):
            return Source(partial(self._load, ranked, "whole"), changed_at, WHOLE_MAP_STALE_S)
        if query.offset or query.after or query.find:
            return Source(partial(self._load, ranked, "quick"), changed_at, STALE_S)
        load = partial(self._load, ranked, "cache")
        return Source(load, changed_at, WARM_STALE_S, keeps_warm=True)

    def _map_changed(self) -> int:
        return self._follower.projection.map_changed

    async def _load(
        self, read: Callable[[DuckDBPyConnection], Answer[bytes]], lane: Lane, _: object
    ) -> Answer[bytes]:
        return await self._store.read(read, lane)

    async def _load_sites(self, old: Answer[maps.Sites] | None) -> Answer[maps.Sites]:
        since = old.stamp[1] if old else 0
        owners_changed = self._follower.projection.owners_changed > since
        read = partial(
            maps.changed_sites, terrain=self._terrain, since=since, owners_changed=owners_changed
        )
        stamp, changed = await self._store.read(read, "cache")
        if not owners_changed and self._follower.projection.owners_changed > since:
            return await self._load_sites(old)  # The rows may have taken that change in meanwhile.
        return Answer(stamp, {**old.value, **changed} if old else changed)


def _atlas(connection: DuckDBPyConnection, query: views.AtlasQuery) -> Answer[bytes]:
    return _unstamped(maps.atlas_view(connection, query))


def _dump(connection: DuckDBPyConnection) -> Answer[bytes]:
    # Read first, so that the text is at least as new as its stamp.
    [stamp] = connection.execute(STAMP).fetchall()
    return Answer(stamp, _encode(maps.map_dump(connection)))


def _unstamped(view: dict[str, Any]) -> Answer[bytes]:
    """A view's stamp, and the JSON of its other fields without the opening brace."""
    stamp = view.pop("epoch"), view.pop("position"), view.pop("as_of_ms")
    return Answer(stamp, _encode(view)[1:])


def _stamped(stamp: Stamp, rest: bytes) -> bytes:
    return b'{"epoch":%d,"position":%d,"as_of_ms":%d,%b' % (*stamp, rest)


def _explanation(
    connection: DuckDBPyConnection, viewer: Viewer, position: int
) -> views.ExplanationView:
    stamp, at_ms, battle, rules = reported_battle(connection, viewer, position)
    return views.ExplanationView(*stamp, at_ms, *explain(rules, battle))
