"""Takes a round's results from its leaderboards when it ends, and keeps them for good."""

import time
from typing import Final

from midgard_contracts import alliance_views, views
from midgard_contracts.errors import ProblemError
from midgard_contracts.rounds import HallOfFame, Results
from midgard_contracts.visibility import PUBLIC
from midgard_projections.views.rankings import LEADERBOARDS, is_weekly
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with, rfc3339
from midgard_services.gateway.relay import read_view

PLACES: Final = 10
MAX_ROUNDS: Final = 100


async def read_results(gateway: Gateway, call: Call) -> Answer:
    if results := await results_of(gateway, call.world, call.query.min_position):
        return answer_with(results)
    raise ProblemError("not_over", "The round is not over. Read the leaderboards meanwhile.")


async def read_hall_of_fame(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.hall_of_fame(call.scope)
    found = (await gateway.rounds.results.scan()).values()
    newest = sorted(found, key=lambda each: each.recorded_at, reverse=True)
    return answer_with(HallOfFame(newest[:MAX_ROUNDS]))


async def results_of(gateway: Gateway, world: str, min_position: int = 0) -> Results | None:
    """The results of a round that is over. They are taken again whenever its log has grown,
    since staff can still change a name, or since a restore may have brought another ending."""
    query = views.WorldQuery(min_position=min_position)
    state = await read_view(gateway.bus, world, PUBLIC, query, views.WorldView)
    if state.ended_ms is None:
        return None
    kept = await gateway.rounds.results.get(world)
    if kept and kept.hash == state.hash:
        return kept
    results = Results(
        world=world,
        ruleset=state.ruleset,
        position=state.position,
        hash=state.hash,
        ended_ms=state.ended_ms,
        recorded_at=kept.recorded_at if kept else rfc3339(int(time.time())),
        players=state.players,
        winner=state.winner,
        winning_alliance=await _winning_alliance(gateway, state),
        leaderboards={
            name: await _top(gateway, state, name) for name in LEADERBOARDS if not is_weekly(name)
        },
    )
    # The operator may have retired the world meanwhile, and its results are then final.
    return await gateway.rounds.results.change(
        world, lambda now: now if now and now.retired else results
    )


async def _top(gateway: Gateway, state: views.WorldView, name: str) -> list[views.LeaderboardRow]:
    query = views.LeaderboardQuery(name, limit=PLACES, min_position=state.position)
    return (await read_view(gateway.bus, state.name, PUBLIC, query, views.LeaderboardView)).rows


async def _winning_alliance(gateway: Gateway, state: views.WorldView) -> str | None:
    if not (state.winner and state.winner.alliance_id):
        return None
    query = alliance_views.AllianceQuery(state.winner.alliance_id, min_position=state.position)
    return (
        await read_view(gateway.bus, state.name, PUBLIC, query, alliance_views.AllianceView)
    ).name
