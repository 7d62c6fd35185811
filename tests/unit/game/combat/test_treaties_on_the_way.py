"""What alliances change about marches: whom they may reach, and for whom the round is won."""

import pytest

from tests.support.game_kit import GROWN, wild_game

ARMY = {"berserker": 50, "catapult": 1, "raven": 1, "settler": 3}


def unite(game, founder, other):
    game.send(founder, "found_alliance", name="Jomsvikings", tag="JOM")
    game.send(founder, "invite_player", player=other.player)
    game.send(other, "accept_invitation", alliance=game.world.players[founder.player].alliance)


@pytest.mark.parametrize(
    ("mission", "fields"),
    [
        ("attack", {"x": 3, "units": {"berserker": 1}}),
        ("raid", {"x": 1, "units": {"berserker": 1}}),
        ("claim_oasis", {"x": 1, "units": {"berserker": 1}}),
        ("siege", {"x": 3, "units": {"catapult": 1}, "building": "wall"}),
        ("scout", {"x": 3, "units": {"raven": 1}}),
        ("intercept", {"units": {"berserker": 1}}),
    ],
)
def test_a_march_turns_home_from_one_who_has_become_an_ally(mission, fields):
    game = wild_game()
    given = GROWN | game.world.rules.settling.needs
    theirs, ours = game.village(3, 0, units=ARMY, **given), game.village(6, 0, **given)
    game.strike(theirs, "claim_oasis", game.world.site_at(1, 0), berserker=50)
    game.give(ours, units={"berserker": 2, "catapult": 2, "raven": 2})
    game.send(theirs, "found_village", x=20, y=0, units={"settler": 3})
    party = game.last("march_started").march
    fields = fields | ({"march": party} if mission == "intercept" else {"y": 0})
    game.send(ours, mission, **fields)
    march = game.world.marches[game.last("march_started").march]

    unite(game, ours, theirs)
    assert game.refusal(ours, mission, **fields) == "treaty_forbids"
    game.advance_to(march.arrives_ms)
    assert (game.last("march_thwarted").code, march.units) == ("treaty_forbids", fields["units"])


def test_a_small_player_who_hosts_guests_or_holds_an_oasis_can_be_attacked():
    game = wild_game()
    ours = game.village(9, 0, units={"bondi": 2})
    host, holder = game.village(9, 5), game.village(3, 0, great_hall=5)
    for small in (host, holder):
        code = game.refusal(ours, "attack", x=small.x, y=small.y, units={"bondi": 1})
        assert code == "target_protected"
    unite(game, guest := game.village(9, 6), host)
    game.strike(guest, "reinforce", host, raven=1)
    game.strike(holder, "claim_oasis", game.world.site_at(1, 0), berserker=50)
    for small in (host, holder):
        game.march(ours, "attack", small, bondi=1)


def test_the_round_is_won_for_the_winners_alliance():
    game = wild_game(yggdrasil={"opens_on_day": 0})
    ours = game.village(0, 3)
    unite(game, ours, game.join())
    game.strike(ours, "attack", game.world.site_at(0, 0), berserker=20_000)
    assert game.world.winner.alliance == game.world.players[ours.player].alliance != 0
