"""Bots play a short round to its end, in each ruleset."""

from collections import Counter, defaultdict
from itertools import pairwise

import pytest

from midgard_contracts.events.combat import BattleFought, YggdrasilHeld
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.events.oases import OasisClaimed
from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.events.villages import VillageFounded
from midgard_contracts.events.world import RoundWon
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import DAY_MS, MINUTE_MS
from midgard_services.operations.audit import audit_logs
from tests.support.rounds import short_round

pytestmark = pytest.mark.slow

ONLY_IN_SAGA = (
    *("buildings_razed", "walls_razed", "conquests", "yggdrasil_takeovers"),
    *("farm_lists_sent", "batches_cancelled", "disbandings", "demolitions"),
)


@pytest.fixture(params=["midgard", "classic", "saga"])
def played(request):
    return short_round(request.param)


def orders(played):
    return [record for record in played.records[1:] if record.order]


def test_the_rounds_show_every_mechanic():
    def unused(base):
        return {name for name, count in short_round(base).tally.mechanics.items() if not count}

    # Razing a village takes a siege for each of its buildings.
    assert unused("midgard") <= {"villages_razed", *ONLY_IN_SAGA}
    # In a month, no bot is short of wheat with a batch in training or a workshop in a colony.
    assert unused("saga") <= {"villages_razed", "batches_cancelled", "demolitions"}


def test_in_saga_both_sides_of_a_raid_bleed_and_the_tally_says_so():
    played = short_round("saga")
    raids = [each for each in played.events(BattleFought) if each.mission == "raid"]
    dead = [sum(each.attacker.dead.values()) for each in raids if each.defender]
    losses = played.tally.raids_on_players
    assert (losses.raids, losses.attackers) == (len(dead), sum(dead))
    assert losses.raids + played.tally.raids_on_npcs.raids == len(raids)
    assert losses.defenders / 10 < losses.attackers < losses.defenders


def test_in_saga_the_winner_held_yggdrasil_for_three_days_after_it_changed_hands():
    played = short_round("saga")
    holds = played.events(YggdrasilHeld)
    assert played.tally.mechanics["yggdrasil_takeovers"] == len(holds) - 1 > 0
    assert played.world.winner.at_ms == holds[-1].wins_at_ms
    marches = played.events(MarchStarted)
    assert any((each.mission, each.x, each.y) == ("reinforce", 0, 0) for each in marches)


def test_in_classic_a_hero_claims_the_oases():
    played = short_round("classic")
    claims = [each for each in played.events(BattleFought) if each.mission == "claim_oasis"]
    assert len(played.events(OasisClaimed)) >= 5
    assert all("hero" in battle.attacker.units for battle in claims)
    for mechanic in ("villages_founded", "sieges", "idle_conversions", "alliances_founded"):
        assert played.tally.mechanics[mechanic], mechanic


def test_the_round_ends_with_yggdrasil_taken(played):
    last = played.records[-1]
    [won] = played.events(RoundWon)
    assert last.at_ms >= played.world.rules.yggdrasil.opens_on_day * DAY_MS
    assert played.tally.victory.player_id == won.player == played.world.winner.player


def test_the_round_passes_the_audit_with_nothing_from_an_admin(played):
    report = audit_logs((WORLD_LOG, line) for line in played.lines)
    assert report.verdict == "sound", report.fault
    assert not [record for record in played.records if record.failure]
    assert all(record.order.player for record in orders(played))


def test_allies_land_in_the_same_millisecond():
    played, landings = short_round(), defaultdict(set)
    for march in played.events(MarchStarted):
        landings[march.x, march.y, march.arrives_ms].add(march.player)
    assert max(map(len, landings.values())) >= 2


def test_those_who_quit_and_no_others_become_npcs(played):
    quitters = {bot.id for bot in played.bots if bot.temperament.name == "quitter"}
    assert {event.player for event in played.events(PlayerRetired)} == quitters


def test_the_tally_has_one_day_for_each_founder(played):
    founders = {each.player for each in played.events(VillageFounded) if not each.capital}
    assert len(played.tally.second_village_days) == len(founders) > len(played.bots) // 2


def test_nearly_every_command_is_accepted(played):
    refused = Counter(type(each.order.command) for each in orders(played) if each.refusal)
    sent = Counter(type(each.order.command) for each in orders(played))
    assert refused.total() < sent.total() // 100
    assert all(count <= 2 + sent[kind] // 4 for kind, count in refused.items()), refused


def test_bots_win_most_of_the_battles_that_they_seek(played):
    winners = Counter(battle.winner for battle in played.events(BattleFought))
    assert winners["attacker"] > 0.7 * winners.total()
    assert played.tally.npc_battles > 0


def test_bots_sleep_and_keep_no_rhythm(played):
    times = defaultdict(list)
    for record in orders(played):
        times[record.order.player].append(record.at_ms)
    for bot in played.bots:
        gaps = [later - earlier for earlier, later in pairwise(times[bot.id])]
        assert len(set(gaps)) > 0.9 * len(gaps)
        for at_ms in times[bot.id]:
            since_bedtime_ms = (at_ms - bot.habits.bedtime_ms) % DAY_MS
            assert not 20 * MINUTE_MS < since_bedtime_ms < bot.habits.night_ms


def test_the_world_survives_a_snapshot(played):
    restored, _ = decode_snapshot(encode_snapshot(played.world))
    assert state_digest(restored) == state_digest(played.world)


def test_every_order_has_a_key_of_its_own(played):
    keys = {record.order.key for record in orders(played)}
    assert len(keys) == len(orders(played))
    assert all(len(bytes.fromhex(key)) == 16 for key in keys)
