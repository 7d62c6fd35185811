"""In `saga`, Yggdrasil must be held."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_contracts.visibility import Viewer, sees_march
from midgard_projections.views.world import world_view
from tests.support.alliance_kit import clan, found
from tests.support.game_kit import GROWN, bare_game

GUARD = {"huskarl": 1, "skjaldmaer": 1, "valkyria": 1}


@pytest.fixture
def game():
    return bare_game("saga", yggdrasil={"opens_on_day": 0, "units": GUARD})


def take(game, village, berserkers=100):
    game.strike(village, "attack", game.world.yggdrasil, berserker=berserkers)
    return game.world.now_ms + 72 * HOUR_MS


def test_the_survivors_stay_and_win_after_72_hours(game):
    village = game.village(0, 5, **GROWN)
    idle_upkeep = village.upkeep
    wins_ms = take(game, village)
    held = world_view(game.world, "main", 0).yggdrasil
    assert (held.player_id, held.alliance_id, held.wins_at_ms) == (village.player, None, wins_ms)
    [garrison] = game.view(village).garrisons
    assert village.upkeep == idle_upkeep + 2 * garrison.units["berserker"]
    assert game.view(village).guests == []
    game.advance_to(wins_ms - 1)
    assert (game.world.winner, game.world.yggdrasil.units) == (None, {})
    game.advance(1)
    assert game.last("round_won").player == village.player


def test_another_sides_won_attack_starts_the_count_again(game):
    first, second = game.village(0, 5, **GROWN), game.village(0, 6, units={"bondi": 1}, **GROWN)
    take(game, first)
    game.advance(DAY_MS)
    march = game.march(second, "attack", game.world.yggdrasil, bondi=1)
    assert sees_march(game.world, Viewer(first.player), march)
    wins_ms = take(game, second, 400)
    battle = game.last("battle_fought")
    assert (battle.defender, battle.odds.wall, battle.odds.defender_population) == (
        first.player,
        10,
        None,
    )
    assert (game.world.holder.player, game.world.holder.wins_at_ms) == (second.player, wins_ms)


def test_an_empty_garrison_gives_it_up_and_the_guard_grows_again(game):
    village = game.village(0, 5, **GROWN)
    take(game, village)
    game.send(village, "withdraw_units", garrison=village.abroad[0])
    game.advance(4 * DAY_MS)
    assert (game.world.holder, game.world.winner, game.world.yggdrasil.units) == (None, None, GUARD)


def test_only_the_holders_allies_may_reinforce_it_and_they_may_not_attack_it(game):
    holder, ally, foe = (game.village(0, y, units={"bondi": 2}, **GROWN) for y in (5, 6, 7))
    clan(game, holder, ally)
    aim = {"x": 0, "y": 0, "units": {"bondi": 1}}
    assert game.refusal(ally, "reinforce", **aim) == "invalid_target"
    take(game, holder)
    assert game.refusal(foe, "reinforce", **aim) == "not_allied"
    assert game.refusal(ally, "attack", **aim) == "treaty_forbids"
    game.send(ally, "reinforce", **aim)


@pytest.mark.parametrize("how", ["leaves", "is banned"])
def test_the_alliance_keeps_its_count_when_the_holder(game, how):
    holder, ally = game.village(0, 5, **GROWN), game.village(0, 6, **GROWN)
    alliance = clan(game, ally, holder)
    wins_ms = take(game, holder)
    game.strike(ally, "reinforce", game.world.yggdrasil, huskarl=1)
    if how == "leaves":
        game.send(holder, "leave_alliance")
    else:
        game.admin("ban_player", player=holder.player)
    assert not holder.abroad
    game.advance_to(wins_ms)
    assert (game.world.winner.player, game.world.winner.alliance) == (ally.player, alliance.id)


def test_a_lone_holder_cannot_sell_their_count_to_an_alliance(game):
    holder = game.village(0, 5, **GROWN)
    wins_ms = take(game, holder)
    game.advance(HOUR_MS)
    alliance = found(game, holder)
    assert (game.world.holder.alliance, game.world.holder.wins_at_ms) == (
        alliance.id,
        wins_ms + HOUR_MS,
    )


@pytest.mark.parametrize("how", ["ban", "vacation"])
def test_nobody_holds_it_from_behind_a(game, how):
    holder = game.village(0, 5, **GROWN)
    take(game, holder)
    if how == "ban":
        game.admin("ban_player", player=holder.player)
    else:
        game.send(holder, "start_vacation", days=5)
    game.advance(4 * DAY_MS)
    assert (game.world.holder, game.world.winner) == (None, None)
