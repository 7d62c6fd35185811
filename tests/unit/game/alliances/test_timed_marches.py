"""Marches ordered with `arrive_at_ms`, and attack plans."""

import pytest

from midgard_contracts.alliance_views import PlansQuery, TimedMarchesQuery
from midgard_contracts.evolve import fold
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import HOUR_MS
from midgard_contracts.visibility import Viewer, reports_of, visible_events
from midgard_projections.views.alliances import alliance_view
from tests.support.alliance_kit import clan
from tests.support.game_kit import bare_game

NOON = 12 * HOUR_MS
ONE = {"bondi": 1}


@pytest.fixture
def game():
    return bare_game("classic")


@pytest.fixture
def ours(game):
    return game.village(0, 10, units={"bondi": 10})


@pytest.fixture
def theirs(game):
    """An hour away, for a bondi."""
    return game.village(0, 16)


def view(game, player, query):
    return alliance_view(game.world, Viewer(player), query, game.world.now_ms)


def test_five_members_land_in_one_millisecond_in_the_order_in_which_they_left(game):
    target = game.village(0, 12)
    cells = [(1, 13), (-7, 9), (3, 16), (-4, 15), (11, -10)]
    members = [game.village(*cell, units={"bondi": 5}) for cell in cells]
    alliance = clan(game, *members)
    parts = [{"village": member.id, "units": ONE} for member in members]
    game.send(members[0], "plan_attack", x=0, y=12, arrive_at_ms=NOON, members=parts)
    (plan,) = view(game, members[4].player, PlansQuery(alliance.id)).plans
    for member in members:
        game.send(member, "attack", x=0, y=12, units=ONE, arrive_at_ms=NOON)
    assert not game.world.marches
    game.advance_to(NOON)

    def happened(tag):
        events = ((r.at_ms, e) for r in game.records for e in r.events)
        return [(at_ms, e) for at_ms, e in events if e.__struct_config__.tag == tag]

    left = [(at_ms, event.village) for at_ms, event in happened("march_started")]
    assert left == [(march.leaves_ms, march.village_id) for march in plan.marches]
    landed = [(at_ms, e.attacker.village, e.target) for at_ms, e in happened("battle_fought")]
    # The third and the fourth are equally far, so they leave in the order of their orders.
    assert landed == [(NOON, members[index].id, target.id) for index in (4, 1, 2, 3, 0)]
    assert view(game, members[4].player, PlansQuery(alliance.id)).plans == []


def test_a_timed_march_is_secret_until_it_leaves_under_its_orders_id(game, ours, theirs):
    record = game.send(ours, "raid", x=0, y=16, units=ONE, arrive_at_ms=NOON)
    assert not visible_events(record.events, Viewer(theirs.player))
    assert not view(game, theirs.player, TimedMarchesQuery()).marches
    (timed,) = view(game, ours.player, TimedMarchesQuery()).marches
    assert (timed.id, timed.leaves_ms) == (game.world.new_id(), NOON - HOUR_MS)
    restored = decode_snapshot(encode_snapshot(game.world))[0]
    assert (restored.timetables, state_digest(restored)) == (
        {ours.id: [timed.id]},
        state_digest(game.world),
    )
    game.advance_to(timed.leaves_ms - 1)
    assert ours.units == {"bondi": 10}
    game.advance(1)
    assert (game.world.marches[timed.id].arrives_ms, game.world.timed_marches) == (NOON, {})
    folded = None
    for each in game.records:
        folded = fold(folded, each)
    assert state_digest(folded) == state_digest(game.world)


def test_the_earliest_arrival_leaves_at_once(game, ours, theirs):
    fields = {"x": 0, "y": 16, "units": ONE}
    assert game.refusal(ours, "attack", arrive_at_ms=HOUR_MS - 1, **fields) == "too_late"
    game.send(ours, "attack", arrive_at_ms=HOUR_MS, **fields)
    assert [march.arrives_ms for march in game.world.marches.values()] == [HOUR_MS]


def test_the_owner_is_told_when_a_march_cannot_leave(game, ours, theirs):
    game.send(ours, "attack", x=0, y=16, units={"bondi": 11}, arrive_at_ms=NOON)
    game.advance(NOON)
    failed = game.last("timed_march_failed")
    assert (failed.code, reports_of(failed)) == ("not_enough_units", {ours.player: failed})
    assert (game.world.marches, game.world.timed_marches) == ({}, {})


def test_merchants_can_be_timed(game, ours, theirs):
    game.give(ours, market=1, resources=100)
    game.send(ours, "send_resources", x=0, y=16, resources={"wood": 50}, arrive_at_ms=NOON)
    game.advance(NOON - 1)
    assert [(m.mission, m.arrives_ms) for m in game.world.marches.values()] == [("trade", NOON)]


def test_a_village_has_50_waiting_and_only_its_owner_orders_or_cancels_them(game, ours, theirs):
    fields = {"village": ours.id, "x": 0, "y": 16, "units": ONE, "arrive_at_ms": NOON}
    assert game.refusal(theirs.player, "attack", **fields) == "forbidden"
    for _ in range(50):
        game.send(ours, "attack", **fields)
    assert game.refusal(ours, "attack", **fields) == "too_many_marches"
    for march in list(game.world.timed_marches):
        assert game.refusal(theirs, "cancel_timed_march", march=march) == "not_found"
        game.send(ours, "cancel_timed_march", march=march)
    game.advance(NOON)
    assert not game.events("march_started")


def test_a_plan_names_members_who_can_be_in_time_and_loses_those_who_leave(game, ours, theirs):
    mate = game.village(0, 13)
    alliance = clan(game, ours, mate)

    def plan(*villages, at_ms=NOON):
        members = [{"village": village.id, "units": ONE} for village in villages]
        record = game.ask(ours, "plan_attack", x=0, y=16, arrive_at_ms=at_ms, members=members)
        return record.refusal and record.refusal.code

    assert plan(ours, theirs) == "not_allied"
    assert (plan(*[ours] * 121), plan(*[ours] * 120, at_ms=HOUR_MS)) == ("invalid_command", None)
    assert plan(ours, at_ms=HOUR_MS - 1) == "too_late"
    assert [plan(ours, mate) for _ in range(10)] == [None] * 9 + ["too_many_plans"]
    game.advance(HOUR_MS)
    assert plan(ours, mate) is None
    game.send(mate, "leave_alliance")
    plans = view(game, ours.player, PlansQuery(alliance.id)).plans
    assert [[march.village_id for march in each.marches] for each in plans] == [[ours.id]] * 10
