"""What members see and are told, and what nobody is ever shown."""

import msgspec
import pytest

from midgard_contracts import alliance_views
from midgard_contracts.errors import ProblemError
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.values import DAY_MS, MINUTE_MS
from midgard_contracts.views import MarchesQuery
from midgard_contracts.visibility import Viewer, marches_in_shared_sight, reports_of, visible_events
from midgard_projections.views.alliances import alliance_view
from midgard_projections.views.villages import marches_view, village_view
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster
from tests.support.alliance_kit import clan, enrol, found, sign
from tests.support.game_kit import bare, bare_game, wild_game

# The fields in which stock, buildings, queues and units travel.
HIDDEN = {
    *("stock", "resources", "load", "production", "capacity", "upkeep", "paid", "exposed"),
    *("building", "buildings", "level", "build_queue", "training_queue", "unit", "units"),
    *("command", "seed", "salt"),
}
MEMBERS_ONLY = (alliance_views.MembersQuery, alliance_views.PendingQuery, alliance_views.PlansQuery)
EARLY_END = {"opens_on_day": 12, "wall": 0, "units": {"huskarl": 1, "skjaldmaer": 1, "valkyria": 1}}


@pytest.fixture
def game():
    return bare_game("classic")


def marches_seen(world, player):
    viewer = Viewer(player)
    shared = marches_in_shared_sight(world, viewer)
    return marches_view(world, viewer, MarchesQuery(limit=1_000), shared, world.now_ms).marches


def told(game, village, since=0):
    events = [event for record in game.records[since:] for event in record.events]
    tags = [event.__struct_config__.tag for event in visible_events(events, Viewer(village.player))]
    return [tag for tag in tags if tag != "clock_set"]


def test_members_see_attacks_on_each_other_and_standing_units_but_allies_do_not(game):
    victim = game.village(0, 10, units={"bondi": 7})
    mate, ally = game.village(0, 11), game.village(1, 10, units={"bondi": 3})
    foe = game.village(0, 16, units={"bondi": 5, "raven": 1})
    sign(game, alliance := clan(game, victim, mate), found(game, ally), "ally")
    game.march(ally, "reinforce", victim, bondi=3)
    game.land()
    game.march(foe, "scout", victim, raven=1)
    attack = game.march(foe, "attack", victim, bondi=5)

    assert [(m.id, m.units) for m in marches_seen(game.world, mate.player)] == [(attack.id, None)]
    assert marches_seen(game.world, ally.player) == []
    (news,) = game.events("member_attacked")
    assert {p: shown.recipients for p, shown in reports_of(news).items()} == {mate.player: ()}
    query = alliance_views.MembersQuery(alliance.id)
    shown = alliance_view(game.world, Viewer(mate.player), query, 0).members[0].villages[1]
    assert (shown.units, shown.guests[0].units) == ({"bondi": 7}, {"bondi": 3})
    assert shown.attacks == [attack.id]
    with pytest.raises(ProblemError, match="for the members"):
        alliance_view(game.world, Viewer(ally.player), query, 0)
    with pytest.raises(ProblemError, match="not yours"):
        village_view(game.world, Viewer(mate.player), victim.id, 0)


@pytest.mark.parametrize("start", ["war first", "march first", "joins late"])
def test_enemies_see_hostile_marches_in_their_last_30_minutes(game, start):
    ours, third = game.village(0, 10, units={"bondi": 5, "raven": 1}), game.village(0, 16)
    us = found(game, game.join() if start == "joins late" else ours)
    found(game, enemy := game.village(9, 9))
    if start != "march first":
        game.send(enemy, "declare_war", alliance=us.id)
    game.march(ours, "scout", third, raven=1)
    march = game.march(ours, "raid", third, bondi=5)
    if start == "march first":
        game.send(enemy, "declare_war", alliance=us.id)
    if start == "joins late":
        enrol(game, us, ours)
    since = len(game.records)
    game.advance_to(march.arrives_ms - 30 * MINUTE_MS - 1)
    assert (marches_seen(game.world, enemy.player), told(game, enemy, since)) == ([], [])
    game.advance(1)
    assert [(m.id, m.units) for m in marches_seen(game.world, enemy.player)] == [(march.id, None)]
    assert told(game, enemy, since) == ["enemy_sighted"]
    game.advance_to(march.arrives_ms)
    assert marches_seen(game.world, enemy.player) == []


def test_news_reaches_those_who_are_members_when_it_happens(game):
    jarl, outcast, newcomer, foe = game.join(), game.join(), game.join(), game.join()
    alliance, other = clan(game, jarl, outcast), found(game, foe)
    since = len(game.records)
    game.send(jarl, "expel_member", player=outcast.player)
    enrol(game, alliance, newcomer)
    game.send(jarl, "declare_war", alliance=other.id)
    assert told(game, outcast, since) == ["member_left"]
    assert told(game, newcomer)[-3:] == ["invitation_changed", "member_joined", "diplomacy_changed"]
    assert "member_left" not in told(game, newcomer)
    assert told(game, foe, since) == ["diplomacy_changed"]


def test_members_hear_when_one_takes_an_oasis():
    game = wild_game()
    ours = game.village(5, 0, units={"berserker": 200})
    clan(game, ours, mate := game.join())
    game.give(ours, **{game.world.rules.oases.slot_building: game.world.rules.oases.slot_levels[0]})
    game.march(ours, "claim_oasis", game.world.site_at(1, 0), berserker=200)
    game.land()
    assert list(reports_of(game.last("member_took_oasis"))) == [mate.player]


def holders(world):
    """Who holds each account of the books. A garrison's host sees it too."""
    tables = {"village": world.villages, "oasis": world.oases, "march": world.marches}
    tables["offer"] = world.offers
    held = {(kind, key): {e.player} for kind, table in tables.items() for key, e in table.items()}
    for garrison in world.garrisons.values():
        held["garrison", garrison.id] = {garrison.player, world.villages[garrison.fed_by].player}
    return held


def entitled(event, held):
    """Who may know what this event holds, by the rules and the state, not by its own audience."""
    match event:
        case {"source": source, "sink": sink}:
            ends = (source, event["source_id"]), (sink, event["sink_id"])
            return set().union(*(held.get(end, ()) for end in ends))
        case {"type": "stock_settled"}:
            return held.get((event["holder"], event["id"]), set())
        case {"type": "village_scouted" | "march_started"}:
            return held.get(("march", event["march"]), set())
        case {"type": "battle_fought"}:
            return {event["defender"]}
        case {"village": village}:
            return held.get(("village", village), set())
    return set()


def check_stream(world, record, before, after):
    """Gives the types of the events that were shown."""
    types = set()
    for player in (0, *world.players):
        for event in visible_events(record.events, Viewer(player)):
            assert world.seed.encode() not in msgspec.json.encode(event)
            data = msgspec.to_builtins(event)
            types.add(data["type"])
            assert "recipients" not in data
            if data["type"] == "village_founded":
                # Every village starts with the same buildings, which the ruleset makes public.
                for name, (first, *others) in data.pop("buildings").items():
                    assert (first, any(others)) == (world.rules.buildings[name].start_level, False)
            if HIDDEN & data.keys():
                assert player in entitled(data, before) | entitled(data, after), data
            if data["type"] == "battle_fought":
                forces = (data["attacker"], *data.get("defenders", ()))
                assert player in {data["defender"], *(force["player"] for force in forces)}
            if data.get("mission") == "scout" and data["type"].startswith("march_"):
                assert player == data["player"]
    return types


def keys_in(data):
    if isinstance(data, dict):
        return data.keys() | keys_in(list(data.values()))
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


def check_views(world, player):
    """Gives how many marches of others were shown."""
    others = [march for march in marches_seen(world, player.id) if march.player_id != player.id]
    assert not HIDDEN & keys_in(msgspec.to_builtins(others))
    assert all(march.mission != "scout" for march in others)
    for village in world.villages.values():
        if village.player not in (0, player.id):
            with pytest.raises(ProblemError):
                village_view(world, Viewer(player.id), village.id, world.now_ms)

    def shown(query):
        return msgspec.to_builtins(alliance_view(world, Viewer(player.id), query, world.now_ms))

    for timed in shown(alliance_views.TimedMarchesQuery())["marches"]:
        assert timed["village_id"] in player.villages
    for alliance in world.alliances:
        assert not HIDDEN & keys_in(shown(alliance_views.AllianceQuery(alliance)))
        for query in MEMBERS_ONLY:
            if alliance == player.alliance:
                assert HIDDEN & keys_in(shown(query(alliance))) <= {"units"}
            else:
                with pytest.raises(ProblemError):
                    shown(query(alliance))
    return len(others)


@pytest.mark.slow
def test_no_player_is_shown_a_hidden_fact_in_a_whole_round():
    rules = ruleset_from({"extends": "midgard", **bare(), "yggdrasil": EARLY_END})
    game = Round(rules, 4, roster(4, 12))
    world, held, types, marches = game.world, {}, set(), 0
    for record, _ in game.play(40 * DAY_MS):
        before, held = held, holders(world)
        shown = check_stream(world, record, before, held)
        types |= shown
        if shown & {"march_started", "enemy_sighted", "timed_march_set", "member_joined"}:
            marches += sum(check_views(world, player) for player in world.players.values())
    assert types >= {"battle_fought", "member_attacked", "diplomacy_changed", "round_won"}
    assert marches > 50
