"""Bots use each mechanic of `saga`, and defend against it."""

import pytest

from midgard_contracts.commands.combat import (
    Attack,
    Conquer,
    DeleteFarmList,
    SaveFarmList,
    Scout,
    SendFarmList,
    Siege,
)
from midgard_contracts.commands.movements import Reinforce, SendResources, WithdrawUnits
from midgard_contracts.commands.villages import (
    CancelTraining,
    DemolishBuilding,
    DisbandUnits,
    UpgradeBuilding,
)
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.temperaments import BUILDER, RAIDER, WARLORD
from tests.support.bot_kit import look, obey
from tests.support.game_kit import GROWN, bare_game

STORES = {"warehouse": 10, "granary": 10, "resources": 15_000}
HOST = {"berserker": 600, "catapult": 70, "chieftain": 5, "raven": 5}
WEAK_GUARD = {"huskarl": 20, "skjaldmaer": 20, "valkyria": 10}


@pytest.fixture
def game():
    return bare_game("saga", idle=False)


def bot_of(village, temperament):
    return Bot(village.player, "Ulf", temperament, "seed")


def seat_and_colony(game, seat_has, colony_has):
    """A player's two villages, a few fields apart."""
    seat = game.give(game.join(), **GROWN | STORES | seat_has)
    return seat, beside(game, seat, 3, seat.player, **GROWN | STORES | colony_has)


def beside(game, village, fields, player=None, **given):
    return game.village(
        village.x, village.y + (-fields if village.y > 0 else fields), player, **given
    )


def scouted_colony(game, **colony_has):
    """A warlord's ravens are back from a rival's colony."""
    seat = game.give(game.join(), units=HOST, **GROWN | STORES)
    rival = beside(game, seat, 6, **GROWN)
    colony = beside(game, seat, 2, rival.player, **GROWN | STORES | colony_has)
    bot = bot_of(seat, WARLORD)
    game.advance(4 * DAY_MS)
    assert (colony.x, colony.y) in [(each.x, each.y) for each in obey(game, bot, Scout)]
    game.advance(HOUR_MS)
    return bot, colony


@pytest.mark.parametrize(("residence", "waves"), [(10, [Siege, Conquer]), (0, [Conquer])])
def test_a_warlord_scouts_a_colony_razes_its_residence_and_takes_it(game, residence, waves):
    bot, colony = scouted_colony(game, residence=residence, units={"skjaldmaer": 20})
    bot.memory.next_siege_ms = 100 * DAY_MS
    assert list(map(type, obey(game, bot, Siege | Conquer))) == waves
    game.advance(2 * HOUR_MS)
    assert game.world.villages[colony.id].player == bot.id


def test_a_warlord_sends_no_chieftain_against_a_strong_garrison(game):
    bot, _ = scouted_colony(game, residence=1, units={"skjaldmaer": 600})
    assert not obey(game, bot, Conquer)


def test_a_colony_that_chieftains_march_on_gets_a_residence_and_the_guards_of_the_seat(game):
    seat, colony = seat_and_colony(game, {"units": {"skjaldmaer": 100}}, {"great_hall": 10})
    rival = beside(game, seat, 12, units=HOST, **GROWN)
    game.march(rival, "conquer", colony, chieftain=5, berserker=20)
    commands = obey(game, bot_of(seat, BUILDER), UpgradeBuilding | Reinforce)
    assert UpgradeBuilding(colony.id, "residence") in commands
    assert Reinforce(seat.id, colony.x, colony.y, {"skjaldmaer": 80}) in commands
    game.advance(4 * HOUR_MS)
    assert game.last("battle_fought").winner == "defender"


def test_a_village_digs_a_cellar_once_it_has_been_raided(game):
    _, colony = seat_and_colony(game, {}, {})
    bot, cellar = bot_of(colony, BUILDER), UpgradeBuilding(colony.id, "cellar")
    assert cellar not in look(game, bot)
    game.strike(beside(game, colony, 1, **GROWN), "raid", colony, bondi=10)
    assert cellar in obey(game, bot, UpgradeBuilding)


def test_a_starving_bot_cancels_disbands_and_demolishes_its_way_out(game):
    seat, colony = seat_and_colony(game, {"barracks": 5}, {"workshop": 2})
    game.send(seat, "train_units", unit="bondi", count=50)
    game.give(seat, units={"berserker": 4_000})
    assert game.view(seat).famine_ms
    cancel, disband, demolish = obey(
        game, bot_of(seat, WARLORD), CancelTraining | DisbandUnits | DemolishBuilding
    )
    assert (type(cancel), list(disband.units)) == (CancelTraining, ["berserker"])
    assert demolish == DemolishBuilding(colony.id, "workshop")
    view = game.view(seat)
    assert (view.famine_ms, view.training_queue) == (None, [])
    assert view.production.wheat - view.upkeep < 2


def test_a_raider_lists_its_farms_sends_the_list_and_drops_what_bites(game):
    seat = game.give(game.join(), units={"bondi": 800}, **GROWN)
    farms = [beside(game, seat, fields, **GROWN | STORES) for fields in (1, 2)]
    bot = bot_of(seat, RAIDER)
    game.advance(HOUR_MS)
    look(game, bot)
    game.advance(4 * DAY_MS)
    for farm in farms:
        game.march(seat, "raid", farm, bondi=1)
    game.advance(HOUR_MS)
    game.give(seat, warehouse=[10, 10], granary=[10, 10])
    [saved] = obey(game, bot, SaveFarmList)
    assert [(each.x, each.y) for each in saved.targets] == [(each.x, each.y) for each in farms]

    bot.memory.looked_ms = None
    game.give(farms[0], units={"skjaldmaer": 500})
    assert obey(game, bot, SendFarmList)
    assert len(game.last("farm_list_sent").marches) == 2
    game.advance(HOUR_MS)
    assert obey(game, bot, DeleteFarmList)


def test_aid_to_a_protected_ally_keeps_within_the_limit_on_pushing():
    game = bare_game("saga", pushing={"most_per_day": 1_000})
    seat, newcomer = game.give(game.join(), market=10, **GROWN | STORES), game.join()
    game.send(seat.player, "found_alliance", name="Ravens", tag="RAV")
    game.send(seat.player, "invite_player", player=newcomer.player)
    game.send(newcomer.player, "accept_invitation", alliance=game.last("alliance_founded").alliance)
    bot = bot_of(seat, BUILDER)
    [aid] = obey(game, bot, SendResources)
    assert (aid.x, aid.y, sum(aid.resources.values())) == (newcomer.x, newcomer.y, 1_000)
    assert not obey(game, bot, SendResources)


def test_a_holder_reinforces_yggdrasil_and_a_stronger_rival_retakes_it():
    game = bare_game("saga", idle=False, yggdrasil={"opens_on_day": 0, "units": WEAK_GUARD})
    ours, theirs = game.village(0, 3, **GROWN | STORES), game.village(0, -3, **GROWN | STORES)
    game.strike(ours, "attack", game.world.yggdrasil, berserker=300)
    holder, rival = bot_of(ours, BUILDER), bot_of(theirs, WARLORD)
    game.give(ours, units={"skjaldmaer": 50})
    assert obey(game, holder, Reinforce | Attack) == [Reinforce(ours.id, 0, 0, {"skjaldmaer": 50})]
    game.advance(2 * DAY_MS)
    assert not obey(game, holder, WithdrawUnits)

    game.give(theirs, units={"berserker": 1_500})
    assert (0, 0) in [(each.x, each.y) for each in obey(game, rival, Attack)]
    game.advance(HOUR_MS)
    assert game.world.holder.player == theirs.player
