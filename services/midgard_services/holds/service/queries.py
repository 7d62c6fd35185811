"""Answers a player's questions about one hold."""

from midgard_contracts.holds import answers
from midgard_contracts.holds.records import Seen
from midgard_contracts.state.entities import Charter
from midgard_services.holds import game
from midgard_services.holds.game.engine import HoldEngine


def answer_query(
    query: answers.HoldQuery | answers.ChoicesQuery | answers.PlacementQuery,
    charter: Charter,
    engine: HoldEngine,
    seen: Seen,
    running: bool,
    paused: bool,
) -> answers.HoldView | answers.ChoicesView | answers.PlacementView:
    hold = engine.hold
    world = (seen.epoch, seen.position, seen.at_ms)
    if isinstance(query, answers.ChoicesQuery):
        return answers.ChoicesView(*world, hold.tick, tuple(game.explain_choices(hold)))
    if isinstance(query, answers.PlacementQuery):
        check = game.check_placement(hold, query.kind, query.x, query.y)
        return answers.PlacementView(*world, hold.tick, check.valid, check.code, check.detail)
    return answers.HoldView(
        *world,
        id=charter.id,
        player_id=charter.player,
        village_id=charter.village,
        running=running,
        hold_position=engine.head.position,
        state_hash=game.state_hash(hold),
        picture=game.picture(hold),
        paused=paused,
        totals=game.summary(hold).hold,
    )
