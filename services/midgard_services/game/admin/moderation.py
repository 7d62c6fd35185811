"""Bans, mutes, erasure, and the names that staff may change."""

from midgard_contracts.commands import admin
from midgard_contracts.events.alliances import AllianceDescribed, AllianceRenamed
from midgard_contracts.events.players import (
    BanChanged,
    MuteChanged,
    PasswordWasReset,
    PlayerErased,
    PlayerRenamed,
)
from midgard_contracts.events.villages import VillageRenamed
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World
from midgard_contracts.values import ERASED_VILLAGE, HOUR_MS
from midgard_services.game.alliances.founding import require_lengths, unused_keys
from midgard_services.game.alliances.guards import any_alliance
from midgard_services.game.alliances.joining import drop_pending
from midgard_services.game.alliances.leaving import dissolve
from midgard_services.game.alliances.roles import lead_if_leaderless, strip_office
from midgard_services.game.holds.charters import end_with_ban
from midgard_services.game.kernel.guards import any_village, is_sidelined, known_player
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.vacation import call_off
from midgard_services.game.movements.standing_down import stand_down


def ban_player(world: World, sender: Sender, command: admin.BanPlayer) -> Events:
    player = known_player(world, command.player)
    yield BanChanged(player.id, True, command.reason, _end_ms(world, command.hours))
    yield from _sideline(world, player)


def unban_player(world: World, sender: Sender, command: admin.UnbanPlayer) -> Events:
    yield from lift_ban(world, known_player(world, command.player).id)


def lift_ban(world: World, player_id: int) -> Events:
    yield BanChanged(player_id, banned=False)
    yield from lead_if_leaderless(world, player_id)


def erase_player(world: World, sender: Sender, command: admin.ErasePlayer) -> Events:
    player = known_player(world, command.player)
    yield PlayerErased(player.id, f"Erased {player.id}")
    for village in player.villages:
        yield VillageRenamed(village, ERASED_VILLAGE)
    yield from _sideline(world, player)


def sideline_the_banned(world: World) -> Events:
    """For the players who were banned or erased before that ended anything."""
    for player_id in sorted(world.players):
        yield from _sideline(world, world.players[player_id])


def mute_player(world: World, sender: Sender, command: admin.MutePlayer) -> Events:
    player = known_player(world, command.player)
    yield MuteChanged(player.id, True, command.reason, _end_ms(world, command.hours))


def unmute_player(world: World, sender: Sender, command: admin.UnmutePlayer) -> Events:
    yield MuteChanged(known_player(world, command.player).id, muted=False)


def rename_player(world: World, sender: Sender, command: admin.RenamePlayer) -> Events:
    player = known_player(world, command.player)
    if player.erased:
        detail = f"Player {player.id} is erased, and keeps that name."
        raise RefusedError("invalid_target", detail, Facts(reason="erased"))
    for other in world.players.values():
        if other is not player and other.name == command.name:
            detail = f"Player {other.id} has that name. Choose another."
            raise RefusedError("name_taken", detail, Facts(player=other.id))
    yield PlayerRenamed(player.id, command.name)


def set_village_name(world: World, sender: Sender, command: admin.SetVillageName) -> Events:
    village = any_village(world, command.village)
    if not village.player:
        raise RefusedError("invalid_target", "An NPC's name is fixed. Name a player's village.")
    yield VillageRenamed(village.id, command.name)


def set_alliance_name(world: World, sender: Sender, command: admin.SetAllianceName) -> Events:
    alliance = any_alliance(world, command.alliance)
    require_lengths(world, command.name, command.tag)
    keys = unused_keys(world, command, alliance.id)
    yield AllianceRenamed(alliance.id, command.name, command.tag, *keys)
    if alliance.description:
        yield AllianceDescribed(alliance.id, "", recipients=(*alliance.members,))


def break_up_alliance(world: World, sender: Sender, command: admin.BreakUpAlliance) -> Events:
    yield from dissolve(world, any_alliance(world, command.alliance))


def note_password_reset(world: World, sender: Sender, command: admin.NotePasswordReset) -> Events:
    yield PasswordWasReset(known_player(world, command.player).id, sender.operator)


def only_note(world: World, sender: Sender, command: admin.OperatorCommand) -> Events:
    """The order itself is the record, so it needs no event."""
    yield from ()


def _sideline(world: World, player: Player) -> Events:
    """A finished round stays as it ended."""
    if not is_sidelined(world, player.id) or world.winner:
        return
    yield from call_off(world, player)
    yield from stand_down(world, player, RefusedError("banned", "You were banned."))
    yield from end_with_ban(world, player.id)
    yield from drop_pending(world, player.id)
    yield from strip_office(world, player.id)


def _end_ms(world: World, hours: int | None) -> int | None:
    return None if hours is None else world.now_ms + hours * HOUR_MS
