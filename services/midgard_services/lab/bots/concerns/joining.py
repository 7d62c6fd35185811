"""Membership: leaders found alliances and recruit their neighbours, and the others join."""

from typing import Final

from midgard_contracts.commands.alliances import (
    AcceptApplication,
    AcceptInvitation,
    ApplyToAlliance,
    DeclineApplication,
    ExpelMember,
    FoundAlliance,
    InvitePlayer,
    SetRole,
)
from midgard_contracts.diplomacy import may
from midgard_contracts.values import DAY_MS
from midgard_services.lab.bots.names import alliance_name
from midgard_services.lab.bots.turn import Turn

_LEAST_POPULATION: Final = 30
_FULL_HOUSE: Final = 12
_MOST_INVITED: Final = 6
_LEADER_YIELDS_PERCENT: Final = 25
_APPLIES_PERCENT: Final = 50
_FOUNDS_EVERY_MS: Final = DAY_MS
_PROMOTES_EVERY_MS: Final = 4 * DAY_MS
_ABSENCE_MS: Final = 6 * DAY_MS


def find_alliance(turn: Turn) -> None:
    membership, chance = turn.sight.membership, turn.chance
    if not membership or membership.alliance or membership.may_join_ms:
        return
    if turn.me.population < _LEAST_POPULATION:
        return
    leads = turn.temperament.leads
    if membership.invitations and (not leads or chance.happens(_LEADER_YIELDS_PERCENT)):
        turn.commands.append(AcceptInvitation(chance.pick(membership.invitations).id))
    elif leads:
        if not membership.may_found_ms and turn.about_every(_FOUNDS_EVERY_MS):
            turn.commands.append(FoundAlliance(*alliance_name(chance)))
    elif not membership.applications:
        roomy = [each.id for each in turn.sight.alliances if each.members < _full_house(turn)]
        near = [each for each in roomy if each in turn.memory.alliance_of.values()]
        if roomy and chance.happens(_APPLIES_PERCENT):
            turn.commands.append(ApplyToAlliance(chance.pick(near or roomy)))


def recruit(turn: Turn) -> None:
    membership, own = turn.sight.membership, turn.sight.fellowship
    if not (own and membership and membership.role and may(membership.role, "invite")):
        return
    room = _full_house(turn) - len(own.members)
    for place, applicant in enumerate(own.pending.applicants):
        answer = AcceptApplication if place < room else DeclineApplication
        turn.commands.append(answer(applicant.id))
    # Only a fresh survey tells who is still free.
    asked = {each.id for each in (*own.pending.invited, *own.pending.applicants)}
    if turn.sight.cells is not None and len(asked) < min(room, _MOST_INVITED):
        free = [p for p, of in turn.memory.alliance_of.items() if not of and p not in asked]
        if free:
            turn.commands.append(InvitePlayer(turn.chance.pick(free)))
    if membership.role == "jarl":
        _keep_order(turn)


def _keep_order(turn: Turn) -> None:
    members = turn.sight.fellowship.members if turn.sight.fellowship else ()
    others = [member for member in members if member.id != turn.me.id]
    if absent := [member for member in others if turn.now_ms - member.active_ms > _ABSENCE_MS]:
        turn.commands.append(ExpelMember(absent[0].id))
    elif others and all(member.role == "karl" for member in others):
        thanes = turn.rules.alliances.thanes if turn.rules.alliances else 0
        if thanes and turn.about_every(_PROMOTES_EVERY_MS):
            turn.commands.append(SetRole(max(others, key=lambda m: m.population).id, "thane"))


def _full_house(turn: Turn) -> int:
    return min(_FULL_HOUSE, turn.rules.alliances.members if turn.rules.alliances else 0)
