"""The views of alliances and timed marches, read straight from the folded state."""

from collections.abc import Iterable, Mapping
from typing import assert_never

from midgard_contracts import alliance_views as views
from midgard_contracts.chat import room_of
from midgard_contracts.commands.alliances import Terms
from midgard_contracts.commands.combat import Attack, Conquer, Raid, Siege
from midgard_contracts.commands.map import ClaimOasis
from midgard_contracts.diplomacy import alliance_with
from midgard_contracts.errors import ProblemError
from midgard_contracts.state.alliances import Alliance, Plan, Suitor
from midgard_contracts.state.entities import Village
from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import World
from midgard_contracts.views import GarrisonView, PagedQuery, View
from midgard_contracts.visibility import Viewer, is_open_attack, marches_against, sees_affairs
from midgard_projections.views.paging import page_of
from midgard_projections.views.players import joined_player
from midgard_projections.views.reading import Stamp
from midgard_projections.views.timed_marches import timed_marches_view


def alliance_view(
    world: World, viewer: Viewer, query: views.AnyAllianceQuery, as_of_ms: int
) -> View:
    stamp = world.epoch, world.position, as_of_ms
    match query:
        case views.AlliancesQuery():
            ids, next_offset, cursor = page_of(world.alliances, lambda id_: (id_,), query)
            return views.AlliancesView(*stamp, _entries(world, ids), next_offset, cursor)
        case views.AllianceQuery():
            return _public_page(world, viewer, _find(world, query.id), stamp)
        case views.MembersQuery():
            return _members(world, _enter(world, viewer, query.id), query, stamp)
        case views.PendingQuery():
            return _pending(world, _enter(world, viewer, query.id), stamp)
        case views.PlansQuery():
            plans = _enter(world, viewer, query.id).plans.values()
            coming = [_plan(world, plan) for plan in plans if plan.arrives_ms > as_of_ms]
            return views.PlansView(*stamp, coming)
        case views.MembershipQuery():
            return _membership(world, viewer, stamp)
        case views.TimedMarchesQuery():
            return timed_marches_view(world, viewer, query, as_of_ms)
        case views.SeatQuery():
            return _seat(world, viewer, _enter(world, viewer, query.id), stamp)
        case _:
            assert_never(query)


def _find(world: World, alliance_id: int) -> Alliance:
    alliance = world.alliances.get(alliance_id)
    if alliance is None:
        detail = f"There is no alliance {alliance_id}. `alliances` lists them."
        raise ProblemError("not_found", detail)
    return alliance


def _enter(world: World, viewer: Viewer, alliance_id: int) -> Alliance:
    alliance = _find(world, alliance_id)
    if not sees_affairs(viewer, alliance):
        detail = f"This is for the members of alliance {alliance_id}. `membership` names yours."
        raise ProblemError("forbidden", detail)
    return alliance


def _public_page(
    world: World, viewer: Viewer, alliance: Alliance, stamp: Stamp
) -> views.AllianceView:
    members = [
        views.MemberEntry(p.id, p.name, p.population, member.role, member.joined_ms)
        for player_id, member in alliance.members.items()
        for p in (world.players[player_id],)
    ]
    treaties = []
    for other, treaty in alliance.treaties.items():
        notice = treaty.notice if sees_affairs(viewer, alliance) else None
        ending = (notice.ends_ms, notice.becomes) if notice else (None, None)
        treaties.append(
            views.TreatyView(_entry(world.alliances[other]), treaty.state, treaty.since_ms, *ending)
        )
    return views.AllianceView(
        *stamp,
        id=alliance.id,
        name=alliance.name,
        tag=alliance.tag,
        description=alliance.description,
        founded_ms=alliance.founded_ms,
        population=sum(member.population for member in members),
        members=members,
        treaties=treaties,
    )


def _members(
    world: World, alliance: Alliance, query: PagedQuery, stamp: Stamp
) -> views.MembersView:
    ids, next_offset, cursor = page_of(
        alliance.members, lambda id_: (alliance.members[id_].joined_ms, id_), query
    )
    *_, as_of_ms = stamp
    members = [
        views.MemberView(
            id=player.id,
            name=player.name,
            population=player.population,
            role=alliance.members[player.id].role,
            joined_ms=alliance.members[player.id].joined_ms,
            active_ms=player.active_ms,
            villages=[
                _shared_village(world, village_at(world, world.villages[each], as_of_ms))
                for each in player.villages
            ],
        )
        for player in map(world.players.__getitem__, ids)
    ]
    return views.MembersView(*stamp, members, next_offset, cursor)


def _shared_village(world: World, village: Village) -> views.SharedVillageView:
    guests = map(world.garrisons.__getitem__, village.guests)
    return views.SharedVillageView(
        id=village.id,
        name=village.name,
        x=village.x,
        y=village.y,
        population=village.population,
        units=dict(village.units),
        guests=[
            GarrisonView(g.id, g.player, g.village, village.x, village.y, dict(g.units))
            for g in guests
            if g.site == village.id
        ],
        attacks=list(marches_against(world, village)),
    )


def _pending(world: World, alliance: Alliance, stamp: Stamp) -> views.PendingView:
    def players(ids: list[int]) -> list[views.PlayerEntry]:
        found = map(world.players.__getitem__, ids)
        return [views.PlayerEntry(each.id, each.name, each.population) for each in found]

    def proposals(terms: Mapping[int, Terms]) -> list[views.ProposalView]:
        return [views.ProposalView(other, terms[other.id]) for other in _entries(world, terms)]

    return views.PendingView(
        *stamp,
        invited=players(alliance.invited),
        applicants=players(alliance.applicants),
        proposals_made=proposals(alliance.made),
        proposals_received=proposals(alliance.received),
    )


def _plan(world: World, plan: Plan) -> views.PlanView:
    marches = [
        views.PlannedMarchView(
            march.player,
            march.village,
            march.units,
            march.leaves_ms,
            _is_ordered(world, plan, march.village),
        )
        for march in sorted(plan.marches, key=lambda march: march.leaves_ms)
    ]
    return views.PlanView(plan.id, plan.player, plan.x, plan.y, plan.arrives_ms, marches)


def _is_ordered(world: World, plan: Plan, village_id: int) -> bool:
    village = world.villages.get(village_id)
    timed = map(world.timed_marches.__getitem__, world.timetables.get(village_id, ()))
    out = map(world.marches.__getitem__, village.marches if village else ())
    aims = [(m.x, m.y, m.arrives_ms) for m in out if is_open_attack(m)] + [
        (t.command.x, t.command.y, t.arrives_ms)
        for t in timed
        if isinstance(t.command, Attack | Raid | Siege | Conquer | ClaimOasis)
    ]
    return (plan.x, plan.y, plan.arrives_ms) in aims


def _membership(world: World, viewer: Viewer, stamp: Stamp) -> views.MembershipView:
    alliance = alliance_with(world, joined_player(world, viewer).id)
    suitor = world.suitors.get(viewer.player) or Suitor(viewer.player)
    *_, as_of_ms = stamp
    return views.MembershipView(
        *stamp,
        alliance=_entry(alliance) if alliance else None,
        role=alliance.members[viewer.player].role if alliance else None,
        invitations=_entries(world, suitor.invitations),
        applications=_entries(world, suitor.applications),
        may_join_ms=suitor.may_join_ms if suitor.may_join_ms > as_of_ms else None,
        may_found_ms=suitor.may_found_ms if suitor.may_found_ms > as_of_ms else None,
    )


def _seat(world: World, viewer: Viewer, alliance: Alliance, stamp: Stamp) -> views.SeatView:
    member = alliance.members.get(viewer.player)
    if member is None:
        raise ProblemError("forbidden", "Chat and notices need a member's token.")
    player = world.players[viewer.player]
    if player.is_shut_out:
        raise ProblemError("banned", "You are banned from this world. Ask its operator why.")
    room = room_of(world, alliance)
    muted = player.mute_at(stamp[2]) is not None
    return views.SeatView(*stamp, room, member.role, list(alliance.members), player.name, muted)


def _entry(alliance: Alliance) -> views.AllianceEntry:
    return views.AllianceEntry(alliance.id, alliance.name, alliance.tag, len(alliance.members))


def _entries(world: World, ids: Iterable[int]) -> list[views.AllianceEntry]:
    return [_entry(world.alliances[each]) for each in ids]
