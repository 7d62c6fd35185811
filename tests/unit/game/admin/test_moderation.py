"""Bans end all that acts for a player. Mutes and renames leave their game alone."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_projections.views.rankings import rank_players
from tests.support.alliance_kit import clan, enrol, found, roles
from tests.support.game_kit import GROWN, bare_game

SEAT = GROWN | {"great_hall": 10, "warehouse": 10, "granary": 10, "residence": 10, "market": 5}


def busy_player(game):
    village = game.village(0, 10, units={"bondi": 50, "raven": 1}, resources=9_000, **SEAT)
    ally, foe = game.village(0, 11, **GROWN), game.village(0, 19, **GROWN)
    clan(game, village, ally)
    game.strike(village, "reinforce", ally, huskarl=1)
    game.march(village, "attack", foe, bondi=5)
    game.march(village, "scout", foe, raven=1)
    game.send(village, "send_resources", x=0, y=19, resources={"wood": 5})
    game.send(village, "attack", x=0, y=19, units={"bondi": 5}, arrive_at_ms=DAY_MS)
    game.send(village, "make_offer", gives={"wood": 5}, wants={"iron": 5})
    game.send(village, "found_hold")
    return village, ally


def is_stood_down(game, village):
    world = game.world
    return (
        all(march.returning for march in world.marches.values())
        and not (world.timed_marches or world.offers or world.garrisons)
        and world.holds[world.players[village.player].hold].ending == "banned"
    )


@pytest.mark.parametrize("command", ["ban_player", "erase_player"])
def test_a_ban_or_an_erasure_ends_all_that_acts_for_the_player(command):
    game = bare_game()
    village, ally = busy_player(game)
    game.admin(command, player=village.player)
    assert is_stood_down(game, village)
    assert roles(game.world.alliances[game.world.players[ally.player].alliance]) == {
        village.player: "karl",
        ally.player: "jarl",
    }
    assert all(village.player not in board for board in rank_players(game.world).values())
    game.advance(2 * DAY_MS)
    assert not game.events("battle_fought")


def test_an_upgrade_ends_what_still_acts_for_those_who_were_banned_before():
    game = bare_game(revision=1)
    village, _ = busy_player(game)
    game.admin("ban_player", player=village.player)
    assert not is_stood_down(game, village)
    game.revise()
    assert is_stood_down(game, village)


def test_a_banned_player_who_goes_on_sending_orders_counts_as_idle():
    game = bare_game()
    village = game.village(0, 10)
    game.admin("ban_player", player=village.player)
    for _ in range(30):
        assert game.refusal(village, "note_activity") == "banned"
        game.advance(DAY_MS)
    assert game.last("player_retired").player == village.player


def test_a_banned_player_can_be_given_no_office_and_no_invitation():
    game = bare_game()
    jarl, karl, outsider = (game.village(0, y) for y in (10, 11, 12))
    alliance = clan(game, jarl, karl)
    game.send(outsider, "apply_to_alliance", alliance=alliance.id)
    for each in (karl, outsider):
        game.admin("ban_player", player=each.player)
    assert game.refusal(jarl, "set_role", player=karl.player, role="thane") == "invalid_target"
    assert game.refusal(jarl, "hand_over_lead", player=karl.player) == "invalid_target"
    assert game.refusal(jarl, "invite_player", player=outsider.player) == "invalid_target"
    assert game.refusal(jarl, "accept_application", player=outsider.player) == "not_applied"


def test_an_alliance_of_banned_players_has_no_jarl_until_one_is_back():
    game = bare_game()
    jarl = game.village(0, 10)
    alliance = found(game, jarl)
    karl = enrol(game, alliance, game.village(0, 11))
    game.admin("ban_player", player=karl.player, hours=20 * 24)
    game.admin("ban_player", player=jarl.player)
    game.advance(19 * DAY_MS)
    assert set(roles(alliance).values()) == {"karl"}
    game.advance(DAY_MS)
    assert roles(alliance)[karl.player] == "jarl"


def test_a_ban_tells_its_reason_and_ends_by_itself():
    game = bare_game()
    village = game.village(0, 10)
    game.admin("ban_player", player=village.player, hours=2, reason="Two accounts.")
    game.advance(2 * HOUR_MS - 1)
    refusal = game.ask(village, "note_activity").refusal
    assert ("Two accounts." in refusal.detail, refusal.facts.until_ms) == (True, 2 * HOUR_MS)
    game.advance(1)
    game.send(village, "note_activity")


def test_a_new_ban_takes_the_place_of_a_short_one():
    game = bare_game()
    village = game.village(0, 10)
    game.admin("ban_player", player=village.player, hours=1)
    game.admin("ban_player", player=village.player)
    game.advance(DAY_MS)
    assert game.refusal(village, "note_activity") == "banned"


def test_a_muted_player_plays_on_but_writes_no_public_words():
    game = bare_game()
    village = game.village(0, 10)
    game.admin("mute_player", player=village.player, hours=1, reason="Insults")
    assert game.refusal(village, "rename_village", name="Birka") == "muted"
    assert game.refusal(village, "found_alliance", name="Ravens", tag="RV") == "muted"
    game.send(village, "upgrade_building", building="farm")
    game.advance(HOUR_MS)
    game.send(village, "rename_village", name="Birka")


def test_staff_rename_and_break_up():
    game = bare_game()
    village, other = game.village(0, 10), game.village(0, 11)
    alliance, rival = found(game, village), found(game, other, "Wolves")
    game.admin("rename_player", player=village.player, name="Astrid")
    game.admin("set_village_name", village=village.id, name="Birka")
    game.admin("set_alliance_name", alliance=alliance.id, name="Ravens", tag="RV")
    assert (game.world.players[village.player].name, village.name, alliance.name) == (
        "Astrid",
        "Birka",
        "Ravens",
    )
    twin = {"type": "set_alliance_name", "alliance": alliance.id, "name": "Wolves", "tag": "RV"}
    assert game.order(twin, operator="staff").refusal.code == "name_taken"
    twin = {"type": "rename_player", "player": other.player, "name": "Astrid"}
    assert game.order(twin, operator="staff").refusal.code == "name_taken"
    game.admin("break_up_alliance", alliance=alliance.id)
    assert list(game.world.alliances) == [rival.id]


def test_a_sitter_keeps_an_account_going_but_gives_nothing_away():
    game = bare_game()
    village, sitter = game.village(0, 10, market=1, units={"bondi": 1}), game.village(0, 11)
    game.village(0, 12, village.player)

    def code(type_, **fields):
        command = {"type": type_, "village": village.id, **fields}
        refusal = game.order(command, player=village.player, sitter=sitter.player).refusal
        return refusal and refusal.code

    assert code("upgrade_building", building="farm") is None
    assert code("send_resources", x=0, y=12, resources={"wood": 1}) is None
    assert code("send_resources", x=0, y=11, resources={"wood": 1}) == "forbidden"
    assert code("disband_units", units={"bondi": 1}) == "forbidden"
    assert code("make_offer", gives={"wood": 3}, wants={"iron": 1}) == "forbidden"
    game.admin("ban_player", player=sitter.player)
    assert code("upgrade_building", building="farm") == "banned"
