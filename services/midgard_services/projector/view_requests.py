"""Answers a `ViewRequest`, from the folded state or from DuckDB."""

import asyncio
from http import HTTPStatus
from itertools import chain
from typing import Final, assert_never

import msgspec
import structlog

from midgard_contracts import views
from midgard_contracts.alliance_views import AnyAllianceQuery
from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.visibility import Viewer, marches_in_shared_sight
from midgard_contracts.wire import Reply, ViewRequest
from midgard_projections.store.database import DatabaseUnfitError
from midgard_projections.views import villages
from midgard_projections.views.alliances import alliance_view
from midgard_projections.views.players import player_view, profile_view
from midgard_projections.views.targets import farm_lists_view, target_view
from midgard_projections.views.world import ruleset_view, view_time, world_view
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import Store
from midgard_services.projector.stored_views import StoredQuery, StoredViews
from midgard_services.projector.work import new_work, timed

MIN_POSITION_WAIT_S: Final = 5.0
MAX_WAITING: Final = 2_000
_RETRY_AFTER_S: Final = 1

_LiveQuery = (
    views.WorldQuery
    | views.RulesetQuery
    | views.PlayerQuery
    | views.VillageQuery
    | views.MarchesQuery
    | AnyAllianceQuery
    | views.OffersQuery
    | views.VillagesQuery
    | views.ProfileQuery
    | views.TargetQuery
    | views.FarmListsQuery
)

_decode_request: Final = msgspec.json.Decoder(ViewRequest).decode

logger = structlog.get_logger()


class ViewRequests:
    def __init__(self, world_name: str, follower: Follower, store: Store) -> None:
        self._world_name = world_name
        self._follower = follower
        self._waiting = 0
        self._stored = StoredViews(follower, store)
        self._damage: asyncio.Future[DatabaseUnfitError] = (
            asyncio.get_running_loop().create_future()
        )

    async def raise_on_damage(self) -> None:
        """Wait until a view finds the DuckDB file damaged, and then raise that error."""
        raise await self._damage

    async def answer(self, data: bytes) -> bytes:
        with new_work() as work:
            status, body = await self._outcome(data)
        return msgspec.json.encode(
            Reply(status, msgspec.Raw(body), work_us=int(work.seconds * 1e6))
        )

    async def _outcome(self, data: bytes) -> tuple[int, bytes]:
        try:
            return int(HTTPStatus.OK), await self._body(_request_from(data))
        except ProblemError as error:
            return _refusal(error.problem)
        except DatabaseUnfitError as error:
            if not self._damage.done():
                self._damage.set_result(error)
            return _refusal(_unavailable("The views are being rebuilt from the log.").problem)
        except Exception:
            logger.exception("view_failed")
            return _refusal(problem("failed", "The view failed. The server's log says why."))

    async def keep_warm(self) -> None:
        await self._stored.cache.keep_warm()

    async def _body(self, request: ViewRequest) -> bytes:
        viewer, query = request.viewer, request.query
        if isinstance(query, StoredQuery) and not self._stored.is_cached(query):
            await self._wait_for_rows(query.min_position)
            return await self._stored.read(viewer, query)
        await self._wait_for(query.min_position, in_rows=False)
        if isinstance(query, StoredQuery):
            return await self._stored.cached(viewer, query)
        with timed():
            return msgspec.json.encode(self._live_view(viewer, query))

    async def _wait_for_rows(self, min_position: int) -> None:
        """Wait for fresh rows. If that times out, any that have reached `min_position` will do."""
        try:
            await self._wait_for(max(min_position, self._follower.fresh_position()), in_rows=True)
        except ProblemError:
            if self._follower.committed.position < min_position:
                raise

    async def _wait_for(self, position: int, in_rows: bool) -> None:
        follower = self._follower
        progress = follower.committed if in_rows else follower.folded
        if position <= progress.position:
            return
        if self._waiting >= MAX_WAITING:
            raise _unavailable(f"{MAX_WAITING} views are already waiting for a `min_position`.")
        self._waiting += 1
        try:
            async with asyncio.timeout(MIN_POSITION_WAIT_S):
                await (follower.reach_rows if in_rows else progress.reach)(position)
        except TimeoutError:
            raise _unavailable(
                f"After {MIN_POSITION_WAIT_S:g} s the views are at position {progress.position},"
                f" short of `min_position` {position}. Either they are behind, or that position is"
                f" not from epoch {follower.projection.world.epoch} of this world."
            ) from None
        finally:
            self._waiting -= 1

    def _live_view(self, viewer: Viewer, query: _LiveQuery) -> views.View:
        projection = self._follower.projection
        world, wall_us = projection.world, system_wall_us()
        as_of_ms = view_time(world, wall_us)
        if isinstance(query, AnyAllianceQuery):
            return alliance_view(world, viewer, query, as_of_ms)
        match query:
            case views.WorldQuery():
                return world_view(world, self._world_name, wall_us)
            case views.RulesetQuery():
                return ruleset_view(world, as_of_ms)
            case views.PlayerQuery():
                return player_view(world, viewer, as_of_ms)
            case views.ProfileQuery():
                return profile_view(world, query.id, as_of_ms)
            case views.VillagesQuery():
                return villages.villages_view(world, viewer, query, as_of_ms)
            case views.TargetQuery():
                return target_view(world, viewer, query, as_of_ms)
            case views.FarmListsQuery():
                return farm_lists_view(world, viewer, as_of_ms)
            case views.VillageQuery():
                return villages.village_view(world, viewer, query.id, as_of_ms)
            case views.OffersQuery():
                return villages.offers_view(world, query, as_of_ms)
            case views.MarchesQuery():
                others = chain(projection.public_marches, marches_in_shared_sight(world, viewer))
                return villages.marches_view(world, viewer, query, others, as_of_ms)
            case _:
                assert_never(query)


def _request_from(data: bytes) -> ViewRequest:
    try:
        return _decode_request(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProblemError("invalid_request", f"This is not a view request: {error}.") from None


def _unavailable(cause: str) -> ProblemError:
    return ProblemError("unavailable", f"{cause} Ask again shortly.", _RETRY_AFTER_S)


def _refusal(why: Problem) -> tuple[int, bytes]:
    return why.status, msgspec.json.encode(why)
