from contextlib import closing
from types import SimpleNamespace

from msgspec.structs import replace

from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.commands.villages import TrainUnits, UpgradeBuilding
from midgard_contracts.ruleset.files import load_ruleset, ruleset_from
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_contracts.views import MapQuery
from midgard_projections.store.database import open_database
from midgard_projections.store.rows import terrain_of
from midgard_projections.store.writer import project
from midgard_projections.views.map import map_view
from midgard_services.lab.bots.habits import NEVER_MS
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.offline_views import survey
from midgard_services.lab.bots.roster import roster
from midgard_services.lab.bots.sight import SURVEY_RADIUS
from midgard_services.lab.bots.temperaments import BUILDER, QUITTER, RAIDER, WARLORD
from tests.support.bot_kit import look, obey
from tests.support.game_kit import Game, bare

FIELDS = {"woodcutter": [6] * 4, "clay_pit": [6] * 4, "iron_mine": [6] * 4, "farm": [6] * 6}
GROWN = FIELDS | {"great_hall": 5, "barracks": 3}


def from_village(command, village):
    return getattr(command, "village", None) == village.id


def marches(commands):
    return [command for command in commands if isinstance(command, Attack | Raid)]


def seat_of(game, bot):
    return game.world.villages[game.world.players[bot.id].villages[0]]


def neighbours(**theirs):
    """A raider with an army, next to another player. The other's first village is small."""
    game = Game(**bare())
    ours = game.give(game.join(), units={"bondi": 100}, **FIELDS)
    other = game.village(ours.x, ours.y - 2 if ours.y > 0 else ours.y + 2, **theirs)
    return game, Bot(ours.player, "Ulf", RAIDER, "seed"), other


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
    with closing(open_database(tmp_path / "map.duckdb")) as connection:
        for middle in (home, SimpleNamespace(x=-195, y=200)):
            query = MapQuery(middle.x, middle.y, SURVEY_RADIUS)
            cells = map_view(connection, terrain_of(game.world), query).cells
            seen = survey(game.world, home.player, middle.x, middle.y, reserved=True)
            assert list(map(without_relation, seen)) == [
                without_relation(cell) for cell in cells if cell.kind != "empty" or cell.reserved
            ]
            taken = survey(game.world, home.player, middle.x, middle.y)
            assert taken == [cell for cell in seen if cell.kind != "empty"]


def without_relation(cell):
    """That depends on who asks, and so is added after the map is read."""
    return replace(cell, relation=None)


def test_a_roster_has_unique_names_and_account_ids():
    bots = roster(1, 3_000)
    assert len({bot.name.casefold() for bot in bots}) == len({bot.id for bot in bots}) == 3_000
    assert {len(str(bot.id)) for bot in bots} == {9}
    assert [bot.name for bot in roster(1, 10)] == [bot.name for bot in bots[:10]]


def test_a_roster_takes_extra_bots_and_keeps_clear_of_them():
    [first] = roster(1, 1)
    twin = Bot(first.id, first.name, RAIDER, "seed")
    bots = roster(1, 5, extra=[twin])
    assert bots[-1] is twin
    assert len({bot.id for bot in bots}) == len({bot.name for bot in bots}) == 6


def test_a_raider_waits_out_a_shield_and_then_strikes():
    game, bot, other = neighbours(**GROWN)
    assert not marches(look(game, bot))
    game.advance(73 * HOUR_MS)
    assert (other.x, other.y) in [(march.x, march.y) for march in marches(look(game, bot))]


def test_a_raider_spares_a_small_player():
    game, bot, _ = neighbours()
    game.advance(73 * HOUR_MS)
    assert not marches(look(game, bot))


def test_a_raider_remembers_a_garrison_that_beat_it():
    game, bot, other = neighbours(units={"skjaldmaer": 500}, **GROWN)
    game.advance(73 * HOUR_MS)
    game.send(seat_of(game, bot), "raid", x=other.x, y=other.y, units={"bondi": 10})
    game.advance(3 * HOUR_MS)
    assert (other.x, other.y) not in [(march.x, march.y) for march in marches(look(game, bot))]


def test_a_bot_short_of_wheat_builds_a_farm_and_trains_nothing():
    game = Game(**bare())
    village = game.village(0, 10, units={"skjaldmaer": 1_000}, resources=1_200, barracks=5)
    bot = Bot(village.player, "Ulf", BUILDER, "seed")
    commands = [command for command in look(game, bot) if from_village(command, village)]
    assert commands[0] == UpgradeBuilding(village.id, "farm")
    assert not any(isinstance(command, TrainUnits) for command in commands)


def test_a_bot_that_is_marched_against_raises_its_wall():
    game, bot, other = neighbours(resources=1_200, **GROWN)
    game.send(seat_of(game, bot), "raid", x=other.x, y=other.y, units={"bondi": 10})
    commands = look(game, Bot(other.player, "Asa", BUILDER, "seed"))
    assert next(c for c in commands if from_village(c, other)) == UpgradeBuilding(other.id, "wall")


def test_a_bot_with_nothing_to_do_looks_less_often():
    def looks(busy):
        habits, now_ms, count = Bot(1, "Ulf", BUILDER, "seed").habits, 0, 0
        while (now_ms := habits.next_look_ms(now_ms, busy)) < 100 * DAY_MS:
            count += 1
        return count

    assert 50 < looks(busy=False) < looks(busy=True) // 2


def test_a_quitter_never_looks_again():
    habits = Bot(1, "Ulf", QUITTER, "seed").habits
    assert habits.next_look_ms(DAY_MS, busy=True) < 3 * DAY_MS
    assert habits.next_look_ms(12 * DAY_MS, busy=True) == habits.return_ms(12 * DAY_MS) == NEVER_MS


def test_a_warlord_with_no_alliance_marches_on_yggdrasil_only_when_it_can_win():
    game = Game(**bare(), yggdrasil={"opens_on_day": 1}, idle=False)
    village = game.village(0, 3, units={"bondi": 100})
    bot = Bot(village.player, "Ulf", WARLORD, "seed")
    game.advance(DAY_MS)
    assert not obey(game, bot, Attack)
    game.give(village, units={"berserker": 9_000, "ram": 20}, resources=1_200)
    assert [(attack.x, attack.y) for attack in obey(game, bot, Attack)] == [(0, 0)]
