"""Founding, joining, roles, leaving and succession."""

import pytest

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.alliance_kit import clan, enrol, found, roles, sign
from tests.support.game_kit import bare_game

ROLES = ("jarl", "thane", "hirdman", "karl")
OFFICERS, LEADERS, JARL = ROLES[:3], ROLES[:2], ROLES[:1]


@pytest.fixture
def game():
    return bare_game("classic", idle=False)


def acting_as(game, role):
    """A new alliance, and a member of that role."""
    jarl = game.join()
    alliance = found(game, jarl)
    return alliance, jarl if role == "jarl" else enrol(game, alliance, game.join(), role)


def applicant(game, alliance):
    village = game.join()
    game.send(village, "apply_to_alliance", alliance=alliance.id)
    return {"player": village.player}


def invitee(game, alliance):
    player = game.join().player
    game.send(next(iter(alliance.members)), "invite_player", player=player)
    return {"player": player}


def karl(game, alliance):
    return {"player": enrol(game, alliance, game.join()).player}


def stranger(game, alliance):
    return {"alliance": found(game, game.join()).id}


def partner(game, alliance):
    sign(game, alliance, other := found(game, game.join()), "pact")
    return {"alliance": other.id}


def proposer(game, alliance):
    other = found(game, jarl := game.join())
    game.send(jarl, "propose_treaty", alliance=alliance.id, state="pact")
    return {"alliance": other.id}


def proposed_to(game, alliance):
    fields = stranger(game, alliance)
    game.send(next(iter(alliance.members)), "propose_treaty", state="pact", **fields)
    return fields


def plan(game, alliance):
    village = game.world.players[next(iter(alliance.members))].villages[0]
    members = [{"village": village, "units": {"bondi": 1}}]
    return {"x": 0, "y": 0, "arrive_at_ms": DAY_MS, "members": members}


def standing_plan(game, alliance):
    game.send(next(iter(alliance.members)), "plan_attack", **plan(game, alliance))
    return {"plan": next(iter(alliance.plans))}


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize(
    ("command", "given", "fields", "allowed"),
    [
        ("invite_player", lambda game, _: {"player": game.join().player}, {}, OFFICERS),
        ("withdraw_invitation", invitee, {}, OFFICERS),
        ("accept_application", applicant, {}, OFFICERS),
        ("decline_application", applicant, {}, OFFICERS),
        ("expel_member", karl, {}, OFFICERS),
        ("set_role", karl, {"role": "hirdman"}, LEADERS),
        ("propose_treaty", stranger, {"state": "ally"}, LEADERS),
        ("accept_treaty", proposer, {"state": "pact"}, LEADERS),
        ("decline_treaty", proposer, {}, LEADERS),
        ("withdraw_proposal", proposed_to, {}, LEADERS),
        ("end_treaty", partner, {}, LEADERS),
        ("declare_war", stranger, {}, LEADERS),
        ("describe_alliance", None, {"description": "Skål"}, LEADERS),
        ("plan_attack", plan, {}, LEADERS),
        ("cancel_plan", standing_plan, {}, LEADERS),
        ("hand_over_lead", karl, {}, JARL),
        ("dissolve_alliance", None, {}, JARL),
        ("leave_alliance", None, {}, ROLES),
    ],
)
def test_the_permission_table(game, role, command, given, fields, allowed):
    alliance, member = acting_as(game, role)
    fields = fields | (given(game, alliance) if given else {})
    if role in allowed:
        assert game.send(member, command, **fields).events
    else:
        assert game.refusal(member, command, **fields) == "forbidden"


@pytest.mark.parametrize("role", OFFICERS)
@pytest.mark.parametrize("target", ROLES)
def test_only_lower_ranks_can_be_expelled(game, role, target):
    alliance, member = acting_as(game, role)
    other = 1 if target == "jarl" else enrol(game, alliance, game.join(), target).player
    record = game.ask(member, "expel_member", player=other)
    lower = ROLES.index(target) > ROLES.index(role)
    assert (other not in alliance.members, record.refusal is None) == (lower, lower)


@pytest.mark.parametrize(
    ("present", "wanted", "allowed"),
    [
        ("karl", "hirdman", True),
        ("hirdman", "karl", True),
        ("karl", "thane", False),
        ("thane", "karl", False),
    ],
)
def test_a_thane_changes_lower_ranks_to_below_their_own(game, present, wanted, allowed):
    alliance, thane = acting_as(game, "thane")
    other = enrol(game, alliance, game.join(), present).player
    game.ask(thane, "set_role", player=other, role=wanted)
    assert roles(alliance)[other] == (wanted if allowed else present)


def test_an_alliance_has_60_members_3_thanes_and_10_hirdmen(game):
    jarl, *karls = [game.join() for _ in range(60)]
    alliance = clan(game, jarl, *karls)
    for role, most in (("thane", 3), ("hirdman", 10)):
        for _ in range(most):
            game.send(jarl, "set_role", player=karls.pop().player, role=role)
        assert game.refusal(jarl, "set_role", player=karls[0].player, role=role) == "role_full"
    invited, applied = invitee(game, alliance)["player"], applicant(game, alliance)
    assert game.refusal(invited, "accept_invitation", alliance=alliance.id) == "alliance_full"
    assert game.refusal(jarl, "accept_application", **applied) == "alliance_full"
    game.send(karls[0], "leave_alliance")
    game.send(jarl, "accept_application", **applied)
    assert len(alliance.members) == 60


@pytest.mark.parametrize(
    ("name", "tag", "fits"),
    [(3, 2, True), (30, 4, True), (2, 2, False), (31, 2, False), (3, 1, False), (3, 5, False)],
)
def test_the_lengths_of_a_name_and_a_tag(game, name, tag, fits):
    record = game.ask(game.join(), "found_alliance", name="ᚠ" * name, tag="ᚢ" * tag)
    assert (record.refusal and record.refusal.code) == (None if fits else "invalid_command")


def test_a_description_has_500_characters(game):
    alliance = found(game, jarl := game.join())
    game.send(jarl, "describe_alliance", description="ø" * 500)
    assert game.refusal(jarl, "describe_alliance", description="a" * 501) == "invalid_command"
    assert alliance.description == "ø" * 500


def test_joining_takes_both_sides_and_ends_a_players_other_suits(game):
    first, second, player = found(game, game.join()), found(game, game.join()), game.join()
    assert game.refusal(player, "accept_invitation", alliance=first.id) == "not_invited"
    assert game.refusal(1, "accept_application", player=player.player) == "not_applied"
    game.send(player, "apply_to_alliance", alliance=second.id)
    game.send(2, "invite_player", player=player.player)
    enrol(game, first, player)
    assert (first.invited, second.invited, second.applicants) == ([], [], [])
    game.send(2, "invite_player", player=player.player)
    assert game.refusal(player, "accept_invitation", alliance=second.id) == "already_in_alliance"
    assert game.refusal(player, "found_alliance", name="Own", tag="OW") == "already_in_alliance"


def test_open_invitations_and_applications_are_bounded():
    game = bare_game(alliances={"pending": 2})
    alliance = found(game, game.join())
    for _ in range(2):
        invitee(game, alliance), applicant(game, alliance)
    late = game.join()
    assert game.refusal(1, "invite_player", player=late.player) == "too_many_pending"
    assert game.refusal(late, "apply_to_alliance", alliance=alliance.id) == "too_many_pending"


@pytest.mark.parametrize("parting", ["leave_alliance", "expel_member", "dissolve_alliance"])
@pytest.mark.parametrize("next_step", ["join", "found", "mate", "ally", "pact"])
def test_a_leaver_waits_24_hours(game, parting, next_step):
    leaver = game.village(0, 10, units={"bondi": 2})
    targets = {name: game.village(x, 11) for x, name in enumerate(("mate", "ally", "pact"))}
    alliance, other = (
        clan(game, targets["mate"], leaver),
        found(game, outsider := game.village(5, 5)),
    )
    for state in ("ally", "pact"):
        sign(game, alliance, found(game, targets[state]), state)
    game.send(outsider, "invite_player", player=leaver.player)
    sender = leaver if parting == "leave_alliance" else targets["mate"]
    game.send(sender, parting, **({"player": leaver.player} if parting == "expel_member" else {}))
    game.march(leaver, "attack", outsider, bondi=1)
    if target := targets.get(next_step):
        command, fields = "attack", {"x": target.x, "y": target.y, "units": {"bondi": 1}}
    elif next_step == "join":
        command, fields = "accept_invitation", {"alliance": other.id}
    else:
        command, fields = "found_alliance", {"name": "Again", "tag": "AG"}
    game.advance_to(24 * HOUR_MS - 1)
    code = "treaty_forbids" if target else "alliance_cooldown"
    assert game.refusal(leaver, command, **fields) == code
    game.advance(1)
    game.send(leaver, command, **fields)


def test_a_dissolver_may_join_after_24_hours_and_found_after_48(game):
    jarl, other = game.join(), found(game, game.join())
    sign(game, found(game, jarl, "Ravens"), other, "ally")
    game.send(jarl, "dissolve_alliance")
    assert (list(game.world.alliances), other.treaties) == ([other.id], {})
    game.advance_to(48 * HOUR_MS - 1)
    assert game.refusal(jarl, "found_alliance", name="Ravens", tag="RV") == "alliance_cooldown"
    game.send(jarl, "apply_to_alliance", alliance=other.id)
    game.advance(1)
    assert found(game, jarl, "Ravens").name == "Ravens"


def test_the_last_member_to_leave_dissolves_the_alliance_and_all_that_awaits_it(game):
    alliance = found(game, jarl := game.join())
    invited, applied = invitee(game, alliance)["player"], applicant(game, alliance)["player"]
    others = [given(game, alliance)["alliance"] for given in (partner, proposer, proposed_to)]
    game.send(jarl, "leave_alliance")
    assert list(game.world.alliances) == others
    assert not any(a.treaties or a.made or a.received for a in game.world.alliances.values())
    assert game.world.suitors[invited].invitations == game.world.suitors[applied].applications == []
    game.advance(15 * DAY_MS)


def test_the_lead_passes_by_rank_and_service_and_among_karls_by_population(game):
    alliance = found(game, game.join())
    for role in ("karl", "karl", "hirdman", "hirdman", "thane", "thane"):
        enrol(game, alliance, game.join(), role)
    game.village(0, 10, player=3)
    line = [1]
    while len(alliance.members) > 1:
        game.send(line[-1], "leave_alliance")
        line += [player for player, role in roles(alliance).items() if role == "jarl"]
    assert line == [1, 6, 7, 4, 5, 3, 2]


def test_a_jarl_idle_for_14_days_is_followed_by_the_first_who_is_not(game):
    alliance = found(game, jarl := game.join())
    for role in ("thane", "hirdman"):
        enrol(game, alliance, game.join(), role)
    game.advance(DAY_MS)
    game.send(jarl, "note_activity")
    game.advance(DAY_MS)
    game.send(3, "note_activity")
    game.advance_to(15 * DAY_MS - 1)
    assert roles(alliance) == {1: "jarl", 2: "thane", 3: "hirdman"}
    game.advance(1)
    assert roles(alliance) == {1: "karl", 2: "thane", 3: "jarl"}


def test_when_all_are_idle_the_first_to_return_leads(game):
    alliance = clan(game, game.join(), game.join())
    game.advance(15 * DAY_MS)
    assert roles(alliance)[1] == "jarl"
    game.send(2, "note_activity")
    game.advance(HOUR_MS)
    assert roles(alliance) == {1: "karl", 2: "jarl"}


def test_a_jarl_who_hands_over_takes_the_heirs_role(game):
    alliance, thane = acting_as(game, "thane")
    game.send(1, "hand_over_lead", player=thane.player)
    assert roles(alliance) == {1: "thane", 2: "jarl"}


def test_a_retired_player_leaves_and_their_fellows_hear_of_the_lost_village():
    game = bare_game()
    alliance = clan(game, game.join(), game.join())
    other = found(game, game.join())
    game.send(3, "invite_player", player=1)
    for _ in range(60):
        game.advance(DAY_MS)
        game.send(2, "note_activity"), game.send(3, "note_activity")
    assert (roles(alliance), other.invited) == ({2: "jarl"}, [])
    assert game.last("member_left").cause == "retired"
    assert game.last("member_lost_village").recipients == (2,)


def test_a_ruleset_without_the_section_has_no_alliances():
    game = bare_game(alliances=False)
    assert game.refusal(game.join(), "found_alliance", name="Ravens", tag="RV") == "no_alliances"
