"""Who sees what."""

import msgspec
import pytest

from midgard_contracts.visibility import PUBLIC, Viewer, reports_of, sees_march, visible_events
from tests.support.game_kit import bare_game

ATTACKER, DEFENDER, BYSTANDER = Viewer(1), Viewer(2), Viewer(3)


def war(berserkers):
    game = bare_game("classic")
    ours = game.village(0, 10, units={"berserker": berserkers})
    theirs = game.village(3, 14, units={"huskarl": 30})
    return game, game.march(ours, "attack", theirs, berserker=berserkers)


def seen(game, viewer):
    events = [event for record in game.records for event in record.events]
    return msgspec.json.encode(visible_events(events, viewer)).decode()


@pytest.mark.parametrize("viewer", [PUBLIC, ATTACKER, Viewer(operator=True)])
def test_the_seed_reaches_nobody(viewer):
    game, _ = war(1)
    assert "player_joined" in seen(game, viewer)
    assert game.world.seed not in seen(game, viewer)


def test_the_target_sees_a_march_coming_but_not_its_units():
    game, march = war(50)
    assert "march_started" in seen(game, DEFENDER)
    assert "berserker" not in seen(game, DEFENDER)
    sees = [sees_march(game.world, each, march) for each in (DEFENDER, BYSTANDER, PUBLIC)]
    assert sees == [True, False, False]


@pytest.mark.parametrize("viewer", [PUBLIC, BYSTANDER])
def test_others_see_nothing_of_a_war(viewer):
    game, _ = war(50)
    game.land()
    types = {event["type"] for event in msgspec.json.decode(seen(game, viewer))}
    assert types == {"player_joined", "village_founded", "clock_set"}


def test_both_sides_get_a_report_and_only_the_defenders_shows_what_was_exposed():
    game, _ = war(50)
    game.land()
    reports = reports_of(game.last("battle_fought"))
    assert sorted(reports) == [1, 2]
    assert (reports[1].defenders[0].units, reports[1].exposed) == ({"huskarl": 30}, None)
    assert reports[2] == game.last("battle_fought")


def test_an_attacker_with_no_survivor_learns_only_their_own_losses():
    game, _ = war(10)
    game.land()
    report = reports_of(game.last("battle_fought"))[1]
    assert (report.attacker.units, report.attacker.survivors) == ({"berserker": 10}, {})
    assert (report.defenders, report.odds, report.winner, report.loot) == (None,) * 4
    assert "huskarl" not in seen(game, ATTACKER)
