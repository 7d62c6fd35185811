"""Ravens."""

import pytest

from midgard_contracts.visibility import Viewer, visible_events
from midgard_projections.views.villages import village_view
from tests.support.game_kit import wild_game


@pytest.fixture(params=["midgard", "classic"])
def game(request):
    return wild_game(request.param)


def test_a_village_without_ravens_is_reported_and_never_knows(game):
    ours = game.village(5, 0, units={"raven": 1})
    theirs = game.village(9, 0, units={"huskarl": 3}, wall=4)
    game.strike(game.village(9, 1, theirs.player), "reinforce", theirs, huskarl=2)
    start = len(game.records)
    game.march(ours, "scout", theirs, raven=1)
    assert village_view(game.world, Viewer(theirs.player), theirs.id, 0).incoming == []
    game.land()
    report = game.last("village_scouted")
    assert (report.stock, report.units) == (game.stock(theirs), {"huskarl": 5})
    assert (report.buildings["wall"], game.reports(ours.player)) == ((4,), ["village_scouted"])
    game.land()
    events = [event for record in game.records[start:] for event in record.events]
    assert visible_events(events, Viewer(theirs.player)) == visible_events(events, Viewer())
    assert game.world.players[ours.player].aggressed_ms is None


@pytest.mark.parametrize(("sent", "left"), [(20, {"raven": 9}), (8, {}), (3, {})])
def test_ravens_fight_only_ravens_and_only_the_visitors_die(game, sent, left):
    guard = {"raven": 14, "huskarl": 50}
    ours, theirs = game.village(5, 0), game.village(9, 0, units=guard, wall=10)
    march = game.strike(ours, "scout", theirs, raven=sent)  # 20 * (1 - 280 / 700) ** 1.5
    assert (march.units, theirs.units) == (left, guard)
    assert game.last("battle_fought").defenders[0].units == {"raven": 14}
    assert game.reports(theirs.player) == ["battle_fought"]
    assert ("village_scouted" in game.reports(ours.player)) == bool(left)


def test_an_npc_village_can_be_scouted(game):
    game.strike(game.village(5, 0), "scout", game.world.site_at(2, 0), raven=1)
    assert game.last("village_scouted").units == {"skjaldmaer": 16, "huskarl": 8}


def test_where_ravens_do_not_go(game):
    ours, beginner = game.village(5, 0, units={"raven": 1, "bondi": 1}), game.join()
    raven = {"raven": 1}
    assert game.refusal(ours, "scout", x=2, y=0, units=dict(ours.units)) == "requirements_not_met"
    assert (
        game.refusal(ours, "scout", x=beginner.x, y=beginner.y, units=raven) == "target_protected"
    )
    for x in (0, 1, 3, 5):
        assert game.refusal(ours, "scout", x=x, y=0, units=raven) == "invalid_target"
