"""Folding the events of alliances."""

from typing import Final

from msgspec.structs import replace

from midgard_contracts.events import alliances as events
from midgard_contracts.evolve.players import touch_player
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.alliances import Alliance, Member, Notice, Plan, Suitor, Treaty
from midgard_contracts.state.world import Appliers, World


def _touch(world: World, alliance_id: int) -> Alliance:
    alliance = world.alliances[alliance_id]
    world.touched.append(alliance)
    return alliance


def _suitor(world: World, player_id: int) -> Suitor:
    return world.suitors.setdefault(player_id, Suitor(player_id))


def _alliance_founded(world: World, event: events.AllianceFounded) -> None:
    world.alliances[event.alliance] = Alliance(
        event.alliance, event.name, event.tag, event.name_key, event.tag_key, world.now_ms
    )
    _touch(world, event.alliance)


def _alliance_renamed(world: World, event: events.AllianceRenamed) -> None:
    alliance = _touch(world, event.alliance)
    alliance.first_name_key = alliance.first_name_key or alliance.name_key
    alliance.name, alliance.tag = event.name, event.tag
    alliance.name_key, alliance.tag_key = event.name_key, event.tag_key


def _alliance_dissolved(world: World, event: events.AllianceDissolved) -> None:
    alliance = _touch(world, event.alliance)
    if alliance.members or alliance.treaties:
        raise ValueError(f"alliance {alliance.id} is dissolved with members or treaties")
    for player in alliance.invited:
        world.suitors[player].invitations.remove(alliance.id)
    for player in alliance.applicants:
        world.suitors[player].applications.remove(alliance.id)
    for other in alliance.made:
        del world.alliances[other].received[alliance.id]
    for other in alliance.received:
        del world.alliances[other].made[alliance.id]
    del world.alliances[alliance.id]
    world.agenda.cancel("succession", alliance.id)


def _alliance_described(world: World, event: events.AllianceDescribed) -> None:
    _touch(world, event.alliance).description = event.description


def _invitation_changed(world: World, event: events.InvitationChanged) -> None:
    change = list.append if event.stands else list.remove
    change(world.alliances[event.alliance].invited, event.player)
    change(_suitor(world, event.player).invitations, event.alliance)


def _application_changed(world: World, event: events.ApplicationChanged) -> None:
    change = list.append if event.stands else list.remove
    change(world.alliances[event.alliance].applicants, event.player)
    change(_suitor(world, event.player).applications, event.alliance)


def _member_joined(world: World, event: events.MemberJoined) -> None:
    if suitor := world.suitors.pop(event.player, None):
        for alliance in suitor.invitations:
            world.alliances[alliance].invited.remove(event.player)
        for alliance in suitor.applications:
            world.alliances[alliance].applicants.remove(event.player)
        # Joining one alliance does not shorten a dissolver's wait to found another.
        if suitor.may_found_ms > world.now_ms:
            _suitor(world, event.player).may_found_ms = suitor.may_found_ms
    _touch(world, event.alliance).members[event.player] = Member(event.role, world.now_ms)
    touch_player(world, event.player).alliance = event.alliance


def _member_left(world: World, event: events.MemberLeft) -> None:
    alliance = _touch(world, event.alliance)
    del alliance.members[event.player]
    for plan in alliance.plans.values():
        plan.marches = tuple([march for march in plan.marches if march.player != event.player])
    touch_player(world, event.player).alliance = 0
    suitor = _suitor(world, event.player)
    suitor.may_join_ms = event.may_join_ms
    suitor.may_found_ms = event.may_found_ms
    suitor.spare = event.spare


def _role_changed(world: World, event: events.RoleChanged) -> None:
    _touch(world, event.alliance).members[event.player].role = event.role
    touch_player(world, event.player)


def _proposal_changed(world: World, event: events.ProposalChanged) -> None:
    made, received = world.alliances[event.alliance].made, world.alliances[event.other].received
    if event.state:
        made[event.other] = received[event.alliance] = event.state
    else:
        del made[event.other], received[event.alliance]


def _notice_given(world: World, event: events.NoticeGiven) -> None:
    treaty = world.alliances[event.alliance].treaties[event.other]
    given_ms = treaty.notice.given_ms if treaty.notice else world.now_ms
    notice = Notice(given_ms, event.ends_ms, event.becomes)
    _set_treaty(world, event.alliance, event.other, replace(treaty, notice=notice))


def _diplomacy_changed(world: World, event: events.DiplomacyChanged) -> None:
    treaty = None if event.state == "neutral" else Treaty(event.state, world.now_ms)
    _set_treaty(world, event.alliance, event.other, treaty)


def _set_treaty(world: World, first: int, second: int, treaty: Treaty | None) -> None:
    for own, other in ((first, second), (second, first)):
        alliance = _touch(world, own)
        alliance.made.pop(other, None)
        alliance.received.pop(other, None)
        if treaty:
            alliance.treaties[other] = treaty
        else:
            del alliance.treaties[other]
        if ends := [each.notice.ends_ms for each in alliance.treaties.values() if each.notice]:
            world.agenda.schedule("treaty_end", own, min(ends))
        else:
            world.agenda.cancel("treaty_end", own)


def _attack_planned(world: World, event: events.AttackPlanned) -> None:
    alliance = world.alliances[event.alliance]
    alliance.plans = {p.id: p for p in alliance.plans.values() if p.arrives_ms > world.now_ms}
    alliance.plans[event.plan] = Plan(
        event.plan, event.player, event.x, event.y, event.arrives_ms, event.marches
    )


def _plan_cancelled(world: World, event: events.PlanCancelled) -> None:
    del world.alliances[event.alliance].plans[event.plan]


APPLY: Final[Appliers] = {
    events.AllianceFounded: _alliance_founded,
    events.AllianceRenamed: _alliance_renamed,
    events.AllianceDissolved: _alliance_dissolved,
    events.AllianceDescribed: _alliance_described,
    events.InvitationChanged: _invitation_changed,
    events.ApplicationChanged: _application_changed,
    events.MemberJoined: _member_joined,
    events.MemberLeft: _member_left,
    events.RoleChanged: _role_changed,
    events.ProposalChanged: _proposal_changed,
    events.NoticeGiven: _notice_given,
    events.DiplomacyChanged: _diplomacy_changed,
    events.AttackPlanned: _attack_planned,
    events.PlanCancelled: _plan_cancelled,
    events.MemberAttacked: only_tells,
    events.EnemySighted: only_tells,
    events.MemberLostVillage: only_tells,
    events.MemberTookOasis: only_tells,
}
