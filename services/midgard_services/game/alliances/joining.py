"""Invitations and applications, and the joining that comes of them."""

from midgard_contracts.commands import alliances as commands
from midgard_contracts.diplomacy import may
from midgard_contracts.events.alliances import ApplicationChanged, InvitationChanged, MemberJoined
from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.facts import Facts
from midgard_contracts.state.alliances import Alliance, Suitor
from midgard_contracts.state.world import World
from midgard_services.game.alliances.guards import (
    any_alliance,
    own_alliance,
    require_pending_room,
    rules_of,
)
from midgard_services.game.kernel.guards import playing, require_not_sidelined
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def invite_player(world: World, sender: Sender, command: commands.InvitePlayer) -> Events:
    alliance = own_alliance(world, sender, "invite")
    player = playing(world, command.player).id
    require_not_sidelined(world, player)
    if player in alliance.members:
        detail = f"Player {player} is a member already."
        facts = Facts(player=player, alliance=alliance.id)
        raise RefusedError("already_in_alliance", detail, facts)
    if player in alliance.invited:
        detail = f"Player {player} is invited. Await their answer."
        raise RefusedError("already_pending", detail, Facts(player=player))
    require_pending_room(world, alliance.invited, "The alliance's invitations")
    require_pending_room(world, suitor_of(world, player).invitations, "That player's invitations")
    yield _invitation(alliance, player, stands=True)


def withdraw_invitation(
    world: World, sender: Sender, command: commands.WithdrawInvitation
) -> Events:
    alliance = own_alliance(world, sender, "invite")
    _require_invited(alliance, command.player)
    yield _invitation(alliance, command.player, stands=False)


def accept_invitation(world: World, sender: Sender, command: commands.AcceptInvitation) -> Events:
    alliance = any_alliance(world, command.alliance)
    require_free(world, sender.player)
    _require_invited(alliance, sender.player)
    yield from _join(world, alliance, sender.player)


def decline_invitation(world: World, sender: Sender, command: commands.DeclineInvitation) -> Events:
    alliance = any_alliance(world, command.alliance)
    _require_invited(alliance, sender.player)
    yield _invitation(alliance, sender.player, stands=False)


def apply_to_alliance(world: World, sender: Sender, command: commands.ApplyToAlliance) -> Events:
    alliance = any_alliance(world, command.alliance)
    require_free(world, sender.player)
    if sender.player in alliance.applicants:
        detail = "You have applied. Await the alliance's answer."
        raise RefusedError("already_pending", detail, Facts(alliance=alliance.id))
    require_pending_room(world, alliance.applicants, "That alliance's applications")
    require_pending_room(world, suitor_of(world, sender.player).applications, "Your applications")
    yield _application(alliance, sender.player, stands=True)


def withdraw_application(
    world: World, sender: Sender, command: commands.WithdrawApplication
) -> Events:
    alliance = any_alliance(world, command.alliance)
    _require_applied(alliance, sender.player)
    yield _application(alliance, sender.player, stands=False)


def accept_application(world: World, sender: Sender, command: commands.AcceptApplication) -> Events:
    alliance = own_alliance(world, sender, "answer applications")
    _require_applied(alliance, command.player)
    require_free(world, command.player)
    yield from _join(world, alliance, command.player)


def decline_application(
    world: World, sender: Sender, command: commands.DeclineApplication
) -> Events:
    alliance = own_alliance(world, sender, "answer applications")
    _require_applied(alliance, command.player)
    yield _application(alliance, command.player, stands=False)


def drop_pending_on_retiring(world: World, event: PlayerRetired) -> Events:
    yield from drop_pending(world, event.player)


def drop_pending(world: World, player_id: int) -> Events:
    suitor = suitor_of(world, player_id)
    for alliance in list(suitor.invitations):
        yield _invitation(world.alliances[alliance], player_id, stands=False)
    for alliance in list(suitor.applications):
        yield _application(world.alliances[alliance], player_id, stands=False)


def suitor_of(world: World, player_id: int) -> Suitor:
    return world.suitors.get(player_id) or Suitor(player_id)


def require_free(world: World, player_id: int) -> None:
    if alliance := playing(world, player_id).alliance:
        detail = f"Player {player_id} is in alliance {alliance}, and would have to leave it first."
        facts = Facts(player=player_id, alliance=alliance)
        raise RefusedError("already_in_alliance", detail, facts)
    if world.now_ms < (free_ms := suitor_of(world, player_id).may_join_ms):
        detail = f"Player {player_id} has left an alliance, and must wait until {moment(free_ms)}."
        facts = Facts(reason="left", until_ms=free_ms, player=player_id)
        raise RefusedError("alliance_cooldown", detail, facts)


def _join(world: World, alliance: Alliance, player_id: int) -> Events:
    if len(alliance.members) >= (most := rules_of(world).members):
        detail = f"The alliance has {most} members. One must go first."
        raise RefusedError("alliance_full", detail, Facts(limit=most))
    yield MemberJoined(alliance.id, player_id, "karl", recipients=(*alliance.members, player_id))


def _require_invited(alliance: Alliance, player_id: int) -> None:
    if player_id not in alliance.invited:
        detail = f"Alliance {alliance.id} has no open invitation for player {player_id}."
        raise RefusedError("not_invited", detail, Facts(player=player_id, alliance=alliance.id))


def _require_applied(alliance: Alliance, player_id: int) -> None:
    if player_id not in alliance.applicants:
        detail = f"Alliance {alliance.id} has no open application from player {player_id}."
        raise RefusedError("not_applied", detail, Facts(player=player_id, alliance=alliance.id))


def _invitation(alliance: Alliance, player_id: int, stands: bool) -> InvitationChanged:
    return InvitationChanged(alliance.id, player_id, stands, recipients=_party(alliance, player_id))


def _application(alliance: Alliance, player_id: int, stands: bool) -> ApplicationChanged:
    return ApplicationChanged(
        alliance.id, player_id, stands, recipients=_party(alliance, player_id)
    )


def _party(alliance: Alliance, player_id: int) -> tuple[int, ...]:
    officers = [player for player, member in alliance.members.items() if may(member.role, "invite")]
    return (*officers, player_id)
