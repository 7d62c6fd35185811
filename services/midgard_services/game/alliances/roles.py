"""Ranks, and who leads."""

from midgard_contracts.commands.alliances import HandOverLead, Role, SetRole
from midgard_contracts.diplomacy import RANK, alliance_with
from midgard_contracts.events.alliances import MemberJoined, RoleChanged
from midgard_contracts.events.world import TimerSet
from midgard_contracts.facts import Facts
from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.game.alliances.guards import member_of, own_alliance, rules_of
from midgard_services.game.kernel.guards import is_sidelined, require_not_sidelined
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def set_role(world: World, sender: Sender, command: SetRole) -> Events:
    alliance = own_alliance(world, sender, "change roles")
    present = member_of(alliance, command.player).role
    require_outranks(alliance, sender, present)
    require_outranks(alliance, sender, command.role)
    if command.role == present:
        return
    require_not_sidelined(world, command.player)
    rules = rules_of(world)
    most = {"thane": rules.thanes, "hirdman": rules.hirdmen}.get(command.role, rules.members)
    if sum(member.role == command.role for member in alliance.members.values()) >= most:
        detail = f"At most {most} members may be {command.role}. Give one another role first."
        raise RefusedError("role_full", detail, Facts(limit=most, role=command.role))
    yield _role(alliance, command.player, command.role)


def hand_over_lead(world: World, sender: Sender, command: HandOverLead) -> Events:
    alliance = own_alliance(world, sender, "hand over the lead")
    if command.player == sender.player:
        raise RefusedError("invalid_target", "You are the jarl. Name another member.")
    role = member_of(alliance, command.player).role
    require_not_sidelined(world, command.player)
    yield _role(alliance, sender.player, role)
    yield from _crown(world, alliance, command.player)


def fill_empty_seat(world: World, alliance: Alliance) -> Events:
    """The jarl has gone. Somebody must lead, even if all are idle, unless all are banned."""
    eligible = [player for player in alliance.members if not is_sidelined(world, player)]
    if heirs := _active(world, alliance) or eligible:
        yield from _crown(world, alliance, _first_in_line(world, alliance, heirs))
    else:
        yield TimerSet("succession", alliance.id, None)


def strip_office(world: World, player_id: int) -> Events:
    alliance = alliance_with(world, player_id)
    if alliance and (role := alliance.members[player_id].role) != "karl":
        yield _role(alliance, player_id, "karl")
        if role == "jarl":
            yield from fill_empty_seat(world, alliance)


def lead_if_leaderless(world: World, player_id: int) -> Events:
    """An alliance whose members were all banned has a jarl again when one of them is back."""
    alliance = alliance_with(world, player_id)
    if alliance and all(member.role != "jarl" for member in alliance.members.values()):
        yield from fill_empty_seat(world, alliance)


def crown_newcomer_if_leaderless(world: World, event: MemberJoined) -> Events:
    yield from lead_if_leaderless(world, event.player)


def review_jarl(world: World, alliance_id: int) -> Events:
    """Falls due when the jarl would be idle, had they done nothing since the last review."""
    alliance = world.alliances[alliance_id]
    jarl, active = _jarl(alliance), _active(world, alliance)
    if jarl in active:
        yield watch_jarl(world, alliance)
    elif active:
        yield _role(alliance, jarl, "karl")
        yield from _crown(world, alliance, _first_in_line(world, alliance, active))
    else:
        retry_ms = world.now_ms + rules_of(world).heirless_retry_hours * HOUR_MS
        yield TimerSet("succession", alliance.id, retry_ms)


def watch_jarl(world: World, alliance: Alliance) -> TimerSet:
    return TimerSet("succession", alliance.id, max(world.now_ms, _idle_ms(world, _jarl(alliance))))


def require_outranks(alliance: Alliance, sender: Sender, role: Role) -> None:
    own = alliance.members[sender.player].role
    if RANK[own] <= RANK[role]:
        detail = f"This takes a rank above {role}, and you are a {own}."
        raise RefusedError("forbidden", detail, Facts(reason="higher_rank_needed", role=role))


def _jarl(alliance: Alliance) -> int:
    return next(player for player, member in alliance.members.items() if member.role == "jarl")


def _idle_ms(world: World, player_id: int) -> int:
    return world.players[player_id].active_ms + rules_of(world).idle_days * DAY_MS


def _active(world: World, alliance: Alliance) -> list[int]:
    return [
        player
        for player in alliance.members
        if world.now_ms < _idle_ms(world, player) and not is_sidelined(world, player)
    ]


def _first_in_line(world: World, alliance: Alliance, heirs: list[int]) -> int:
    """Of equal claims, `max` takes the first, who has served longest."""

    def claim(player: int) -> tuple[int, int]:
        role = alliance.members[player].role
        return RANK[role], world.players[player].population if role == "karl" else 0

    return max(heirs, key=claim)


def _crown(world: World, alliance: Alliance, player_id: int) -> Events:
    yield _role(alliance, player_id, "jarl")
    yield watch_jarl(world, alliance)


def _role(alliance: Alliance, player_id: int, role: Role) -> RoleChanged:
    return RoleChanged(alliance.id, player_id, role, recipients=(*alliance.members,))
