from collections import Counter, defaultdict
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import pytest

from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.commands.villages import TrainUnits, UpgradeBuilding
from midgard_contracts.ruleset.files import load_ruleset, ruleset_from
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS
from midgard_contracts.views import MapQuery, Report
from midgard_contracts.visibility import Viewer, reports_of
from midgard_projections.database import open_read_only
from midgard_projections.live_views import player_view, village_view
from midgard_projections.queries import map_view
from midgard_projections.rows import terrain_of
from midgard_projections.writer import project
from midgard_services.bots.memory import SURVEY_RADIUS, Sight
from midgard_services.bots.mind import Bot
from midgard_services.bots.offline import Round, survey
from midgard_services.bots.roster import roster
from midgard_services.bots.tally import Tally
from midgard_services.bots.temperaments import BUILDER, RAIDER
from tests.kit import Game, bare

FIELDS = {"woodcutter": [6] * 4, "clay_pit": [6] * 4, "iron_mine": [6] * 4, "farm": [6] * 6}


@pytest.fixture(scope="module", params=["midgard", "classic"])
def played(request):
    bots = roster(7, 20)
    game = Round(load_ruleset(request.param), 7, bots)
    sealed, tally = list(game.play(9 * DAY_MS)), Tally()
    for record, _ in sealed:
        tally.count(record)
    orders = [record for record, _ in sealed if record.order and record.order.player]
    return SimpleNamespace(bots=bots, world=game.world, sealed=sealed, tally=tally, orders=orders)


def look(game, bot):
    world, viewer = game.world, Viewer(bot.id)
    me = player_view(world, viewer, world.now_ms)
    villages = [village_view(world, viewer, own.id, world.now_ms) for own in me.villages]
    reports = [
        Report(record.position, record.at_ms, shown.__struct_config__.tag, shown)
        for record in game.records[bot.memory.read_position :]
        for event in record.events
        if (shown := reports_of(event).get(bot.id))
    ]
    return bot.decide(Sight(world.rules, me, villages, reports, survey(world, me.villages)))


def marches(commands):
    return [command for command in commands if isinstance(command, Attack | Raid)]


def neighbours(**theirs):
    """A raider with an army, next to another player. Their first villages are small."""
    game = Game(**bare())
    ours = game.village(0, 10, units={"bondi": 100}, **FIELDS)
    other = game.village(0, 12, **theirs)
    return game, Bot(ours.player, "Ulf", RAIDER, "seed"), other


def test_nearly_every_command_is_accepted(played):
    assert sum(played.tally.refusals.values()) < len(played.orders) // 50
    assert {"upgrade_building", "train_units", "raid", "attack"} < set(played.tally.commands)


def test_bots_grow_and_feed_their_armies(played):
    villages = [village for village in played.world.villages.values() if village.player]
    assert len(villages) == 20
    for village in villages:
        assert village.population >= 50
        assert village.upkeep < village.production.wheat


def test_bots_win_most_of_the_battles_that_they_seek(played):
    events = (event for record, _ in played.sealed for event in record.events)
    winners = Counter(event.winner for event in events if hasattr(event, "defenders"))
    assert winners["attacker"] > 0.7 * winners.total()
    assert played.tally.npc_battles > 20


def test_bots_sleep_and_keep_no_rhythm(played):
    times = defaultdict(list)
    for record in played.orders:
        times[record.order.player].append(record.at_ms)
    for bot in played.bots:
        gaps = [later - earlier for earlier, later in pairwise(times[bot.id])]
        assert len(set(gaps)) > 0.9 * len(gaps)
        for at_ms in times[bot.id]:
            since_bedtime_ms = (at_ms - bot.habits.bedtime_ms) % DAY_MS
            assert not 15 * MINUTE_MS < since_bedtime_ms < bot.habits.night_ms


def test_a_world_that_bots_have_fought_in_survives_a_snapshot(played):
    restored, _ = decode_snapshot(encode_snapshot(played.world))
    assert state_digest(restored) == state_digest(played.world)


def test_every_order_has_a_key_of_its_own(played):
    keys = {record.order.key for record in played.orders}
    assert len(keys) == len(played.orders)
    assert all(len(bytes.fromhex(key)) == 16 for key in keys)


def test_a_round_is_the_same_however_it_is_stepped():
    rules = ruleset_from({"extends": "midgard", **bare()})
    whole, stepped = (Round(rules, 3, roster(3, 4)) for _ in range(2))
    lines = [line for hour in range(1, 49) for _, line in stepped.play(hour * HOUR_MS)]
    assert lines == [line for _, line in whole.play(2 * DAY_MS)]
    assert len(lines) > 100


def test_an_offline_survey_shows_just_what_the_public_map_does(tmp_path):
    game = Round(load_ruleset("midgard"), 5, roster(5, 3))
    project((line for _, line in game.play(DAY_MS)), tmp_path / "map.duckdb")
    home = next(village for village in game.world.villages.values() if village.player)
    with closing(open_read_only(tmp_path / "map.duckdb")) as connection:
        for middle in (home, SimpleNamespace(x=-195, y=200)):
            query = MapQuery(middle.x, middle.y, SURVEY_RADIUS)
            cells = map_view(connection, terrain_of(game.world), query).cells
            assert survey(game.world, [middle]) == [c for c in cells if c.kind != "empty"]


def test_a_roster_has_unique_names_and_account_ids():
    bots = roster(1, 3_000)
    assert len({bot.name.casefold() for bot in bots}) == len({bot.id for bot in bots}) == 3_000
    assert {len(str(bot.id)) for bot in bots} == {9}
    assert [bot.name for bot in roster(1, 10)] == [bot.name for bot in bots[:10]]


def test_a_raider_waits_out_a_shield_and_then_strikes():
    game, bot, other = neighbours(**FIELDS)
    assert not marches(look(game, bot))
    game.advance(73 * HOUR_MS)
    assert (other.x, other.y) in [(march.x, march.y) for march in marches(look(game, bot))]


def test_a_raider_spares_a_small_player():
    game, bot, _ = neighbours()
    game.advance(73 * HOUR_MS)
    assert not marches(look(game, bot))


def test_a_raider_remembers_a_garrison_that_beat_it():
    game, bot, other = neighbours(units={"skjaldmaer": 500}, **FIELDS)
    game.advance(73 * HOUR_MS)
    game.send(game.world.site_at(0, 10), "raid", x=other.x, y=other.y, units={"bondi": 10})
    game.advance(3 * HOUR_MS)
    assert (other.x, other.y) not in [(march.x, march.y) for march in marches(look(game, bot))]


def test_a_bot_short_of_wheat_builds_a_farm_and_trains_nothing():
    game = Game(**bare())
    village = game.village(0, 10, units={"skjaldmaer": 1_000}, resources=1_200, barracks=5)
    bot = Bot(village.player, "Ulf", BUILDER, "seed")
    commands = [command for command in look(game, bot) if command.village == village.id]
    assert commands[0] == UpgradeBuilding(village.id, "farm")
    assert not any(isinstance(command, TrainUnits) for command in commands)


def test_a_bot_that_is_marched_against_raises_its_wall():
    game, _, other = neighbours(great_hall=3, resources=1_200, **FIELDS)
    game.send(game.world.site_at(0, 10), "raid", x=other.x, y=other.y, units={"bondi": 10})
    commands = look(game, Bot(other.player, "Asa", BUILDER, "seed"))
    assert next(c for c in commands if c.village == other.id) == UpgradeBuilding(other.id, "wall")
