"""A round's start, its registration, an outage and its end."""

import pytest

from midgard_contracts.commands.admin import SkipOutage
from midgard_contracts.records import Order
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.values import HOUR_MS
from midgard_projections.views.world import world_view
from midgard_services.game.engine import Engine
from midgard_services.game.genesis import creation_order
from midgard_services.operations.audit import audit_logs
from tests.support.game_kit import bare, bare_game

HOUR_US = HOUR_MS * 1_000
CODE, OTHER_CODE = "a" * 64, "b" * 64


def announced(**options):
    game = bare_game(clock="wall")
    order = creation_order(ruleset_from({"extends": "midgard", **bare()}), 1, **options)
    game.engine, first = Engine.create(order, wall_us=0)
    game.world, game.records, game.lines = game.engine.world, [first.record], [first.line]
    return game


def is_sound(game):
    return audit_logs(("world", line) for line in game.lines).verdict == "sound"


def test_players_join_before_the_start_and_the_round_starts_by_itself():
    game = announced(starts_us=10 * HOUR_US)
    game.wall_us = 2 * HOUR_US
    village = game.join()
    game.admin("set_speed", speed_thousandths=2_000)
    game.admin("activate_ruleset", ruleset=game.world.rules)
    assert game.refusal(village, "upgrade_building", building="farm") == "not_started"
    view = world_view(game.world, "main", 9 * HOUR_US)
    assert (view.now_ms, view.starts_at) == (0, "1970-01-01T10:00:00.000Z")
    game.wall_us = 11 * HOUR_US
    assert game.send(village, "upgrade_building", building="farm").at_ms == 2 * HOUR_MS
    assert world_view(game.world, "main", game.wall_us).starts_at is None
    assert [record.wall_us for record in game.records] == sorted(r.wall_us for r in game.records)
    assert is_sound(game)


def test_a_start_can_move_until_it_has_come():
    game = announced(starts_us=10 * HOUR_US)
    game.admin("set_start", starts_us=HOUR_US)
    game.wall_us = 3 * HOUR_US
    late = game.order({"type": "set_start", "starts_us": 9 * HOUR_US}, operator="operator")
    assert (late.at_ms, late.refusal.code) == (2 * HOUR_MS, "requirements_not_met")


def test_an_invitation_admits_as_many_as_it_was_made_for():
    game = announced(registration="invitation")
    game.admin("set_invitations", hashes=[CODE], uses=2)
    assert game.refusal(1, "join_world") == "invalid_invitation"
    assert game.refusal(1, "join_world", invitation=OTHER_CODE) == "invalid_invitation"
    for player in (1, 2):
        game.send(player, "join_world", invitation=CODE)
    assert game.refusal(3, "join_world", invitation=CODE) == "invalid_invitation"
    game.admin("set_registration", registration="closed")
    assert game.refusal(3, "join_world") == "registration_closed"
    game.admin("set_registration", registration="open")
    game.send(3, "join_world")


def test_the_clock_stands_still_through_an_outage():
    game = announced()
    village = game.join()
    game.wall_us = 9 * HOUR_US
    order = Order(SkipOutage(HOUR_US, 9 * HOUR_US), operator="midgard")
    game.keep(game.engine.submit(order, HOUR_US))
    game.wall_us += HOUR_US
    assert game.send(village, "note_activity").at_ms == 2 * HOUR_MS
    assert is_sound(game)


@pytest.mark.parametrize("has_winner", [True, False])
def test_the_operator_ends_a_round(has_winner):
    game = bare_game()
    village = game.village(0, 10, barracks=1)
    game.send(village, "train_units", unit="bondi", count=5)
    game.advance(HOUR_MS)
    game.admin("end_round", **({"winner": village.player} if has_winner else {}))
    view = world_view(game.world, "main", 0)
    assert (view.ended_ms, bool(view.winner)) == (HOUR_MS, has_winner)
    assert village.units == {"bondi": 3}
    assert game.refusal(village, "note_activity") == "round_over"
