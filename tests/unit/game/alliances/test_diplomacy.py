"""Treaties, their notice, and what they do to marches."""

import pytest

from midgard_contracts.diplomacy import relation, stance
from midgard_contracts.values import HOUR_MS
from tests.support.alliance_kit import clan, enrol, found, jarl_of, sign
from tests.support.game_kit import bare_game


@pytest.fixture
def game():
    return bare_game("classic")


@pytest.fixture
def ours(game):
    return game.village(0, 10, units={"bondi": 30, "raven": 2})


@pytest.fixture
def theirs(game):
    return game.village(0, 16, units={"bondi": 10})


@pytest.fixture
def us(game, ours):
    return found(game, ours)


@pytest.fixture
def them(game, theirs):
    return found(game, theirs)


def outcome(game, village, mission, target):
    units = {"raven" if mission == "scout" else "bondi": 1}
    refusal = game.ask(village, mission, x=target.x, y=target.y, units=units).refusal
    return refusal and refusal.code


@pytest.mark.parametrize(
    ("state", "hostile", "reinforcing"),
    [
        ("member", "treaty_forbids", None),
        ("ally", "treaty_forbids", None),
        ("pact", "treaty_forbids", "not_allied"),
        ("neutral", None, "not_allied"),
        ("enemy", None, "not_allied"),
        ("ally's ally", None, "not_allied"),
    ],
)
def test_what_each_state_allows(game, ours, theirs, us, state, hostile, reinforcing):
    if state == "member":
        enrol(game, us, theirs)
    elif state == "ally's ally":
        sign(game, us, between := found(game, game.join()), "ally")
        sign(game, between, found(game, theirs), "ally")
    elif (them := found(game, theirs)) and state == "enemy":
        game.send(theirs, "declare_war", alliance=us.id)
    elif state != "neutral":
        sign(game, us, them, state)
    for mission in ("attack", "raid", "scout"):
        assert outcome(game, ours, mission, theirs) == hostile
    assert outcome(game, ours, "reinforce", theirs) == reinforcing


@pytest.mark.parametrize(("state", "most"), [("ally", 3), ("pact", 5)])
def test_the_limit_on_treaties_binds_both_sides(game, us, them, state, most):
    game.send(jarl_of(us), "propose_treaty", alliance=them.id, state=state)
    for _ in range(most):
        sign(game, us, last := found(game, game.join()), state)
    late = found(game, game.join())
    game.send(jarl_of(late), "propose_treaty", alliance=us.id, state=state)
    for sender, command, other in (
        (us, "propose_treaty", late),
        (us, "accept_treaty", late),
        (them, "accept_treaty", us),
    ):
        code = game.refusal(jarl_of(sender), command, alliance=other.id, state=state)
        assert code == "treaty_limit"
    game.send(jarl_of(last), "dissolve_alliance")
    game.send(jarl_of(them), "accept_treaty", alliance=us.id, state=state)


@pytest.mark.parametrize(
    ("state", "command", "hours", "becomes"),
    [
        ("ally", "end_treaty", 24, "neutral"),
        ("ally", "declare_war", 48, "enemy"),
        ("pact", "end_treaty", 12, "neutral"),
        ("pact", "declare_war", 12, "enemy"),
    ],
)
def test_a_treaty_under_notice_protects_until_the_notice_ends(
    game, ours, theirs, us, them, state, command, hours, becomes
):
    sign(game, us, them, state)
    game.send(ours, command, alliance=them.id)
    assert game.refusal(theirs, "end_treaty", alliance=us.id) == "under_notice"
    game.advance(hours * HOUR_MS - 1)
    assert outcome(game, ours, "attack", theirs) == "treaty_forbids"
    assert outcome(game, theirs, "attack", ours) == "treaty_forbids"
    game.advance(1)
    assert (stance(us, them.id), stance(them, us.id)) == (becomes, becomes)
    assert len(game.events("diplomacy_changed")) == 2
    assert outcome(game, ours, "attack", theirs) is None


def test_a_notice_turned_into_war_counts_from_when_it_was_given(game, ours, theirs, us, them):
    sign(game, us, them, "ally")
    game.send(ours, "end_treaty", alliance=them.id)
    game.advance(HOUR_MS)
    game.send(theirs, "declare_war", alliance=us.id)
    assert us.treaties[them.id].notice.ends_ms == 48 * HOUR_MS


def test_signing_again_lifts_a_notice(game, ours, us, them):
    sign(game, us, them, "pact")
    assert game.refusal(ours, "propose_treaty", alliance=them.id, state="pact") == "treaty_stands"
    game.send(ours, "declare_war", alliance=them.id)
    sign(game, us, them, "pact")
    game.advance(13 * HOUR_MS)
    assert stance(us, them.id) == "pact"


def test_only_what_the_other_side_now_proposes_can_be_accepted(game, ours, theirs, us, them):
    game.send(ours, "propose_treaty", alliance=them.id, state="pact")
    assert game.refusal(ours, "accept_treaty", alliance=them.id, state="pact") == "not_proposed"
    game.send(ours, "propose_treaty", alliance=them.id, state="ally")
    assert game.refusal(theirs, "accept_treaty", alliance=us.id, state="pact") == "not_proposed"
    game.send(ours, "declare_war", alliance=them.id)
    assert game.refusal(theirs, "accept_treaty", alliance=us.id, state="ally") == "not_proposed"


@pytest.mark.parametrize("state", ["ally", "pact"])
def test_a_treaty_signed_while_an_army_is_on_its_way_turns_it_home(
    game, ours, theirs, us, them, state
):
    march = game.march(ours, "attack", theirs, bondi=30)
    game.advance_to(march.arrives_ms - 1)
    sign(game, us, them, state)
    game.land()
    assert (game.last("march_thwarted").code, game.events("battle_fought")) == (
        "treaty_forbids",
        [],
    )
    game.land()
    assert (ours.units["bondi"], theirs.units["bondi"]) == (30, 10)


def test_war_adds_a_tenth_for_both_sides_until_peace_is_accepted(game, ours, theirs, us, them):
    def bonus(attacker, defender):
        game.march(attacker, "raid", defender, bondi=1)
        game.advance(3 * HOUR_MS)
        return game.last("battle_fought").odds.attack_bonus_percent

    game.send(ours, "declare_war", alliance=them.id)
    assert game.refusal(ours, "end_treaty", alliance=them.id) == "invalid_target"
    game.send(ours, "propose_treaty", alliance=them.id, state="neutral")
    assert (bonus(ours, theirs), bonus(theirs, ours)) == (10, 10)
    game.send(theirs, "accept_treaty", alliance=us.id, state="neutral")
    assert (bonus(ours, theirs), relation(game.world, ours.player, theirs.player)) == (0, "neutral")


@pytest.mark.parametrize("ending", ["notice", "pact", "leave_alliance", "dissolve_alliance"])
def test_reinforcements_march_home_when_players_stop_being_allies(game, ours, theirs, them, ending):
    own_second = game.village(1, 10, player=ours.player)
    us = clan(game, ours, game.join())
    sign(game, us, them, "ally")
    for home, host in ((ours, theirs), (theirs, ours), (ours, own_second)):
        game.march(home, "reinforce", host, bondi=5)
    game.advance(2 * HOUR_MS)
    if ending == "notice":
        game.send(ours, "end_treaty", alliance=them.id)
        game.advance(24 * HOUR_MS - 1)
    assert len(game.world.garrisons) == 3
    if ending == "notice":
        game.advance(1)
    elif ending == "pact":
        sign(game, us, them, "pact")
    else:
        game.send(ours, ending)
    assert [garrison.site for garrison in game.world.garrisons.values()] == [own_second.id]
    game.land()
    assert (ours.units["bondi"], theirs.units["bondi"]) == (25, 10)
