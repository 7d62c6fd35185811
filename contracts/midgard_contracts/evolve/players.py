"""Folding the events of players."""

from typing import Final

from midgard_contracts.events.players import (
    AggressionNoted,
    BanChanged,
    MuteChanged,
    PasswordWasReset,
    PlayerErased,
    PlayerJoined,
    PlayerRenamed,
    PlayerRetired,
    PointsScored,
    ShieldEnded,
    VacationChanged,
)
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.entities import Player, Restriction, Vacation
from midgard_contracts.state.world import Appliers, World


def touch_player(world: World, player_id: int) -> Player:
    player = world.players[player_id]
    world.touched.append(player)
    return player


def _player_joined(world: World, event: PlayerJoined) -> None:
    former = world.players.get(event.player)
    player = world.players[event.player] = Player(
        id=event.player,
        name=event.name,
        joined_ms=world.now_ms,
        active_ms=world.now_ms,
        quadrant=event.quadrant,
        shield_until_ms=event.shield_until_ms,
        bonus_until_ms=event.bonus_until_ms,
    )
    if former:  # Retiring lifts no mute, and gives back no vacation.
        player.mute, player.vacation_days = former.mute, former.vacation_days
    world.quadrant_players[player.quadrant] += 1
    world.touched.append(player)


def _player_retired(world: World, event: PlayerRetired) -> None:
    world.quadrant_players[touch_player(world, event.player).quadrant] -= 1


def _aggression_noted(world: World, event: AggressionNoted) -> None:
    player = touch_player(world, event.player)
    player.aggressed_ms = world.now_ms
    if event.ends_shield:
        player.shield_until_ms = min(player.shield_until_ms, world.now_ms)


def _points_scored(world: World, event: PointsScored) -> None:
    player = touch_player(world, event.player)
    player.attack_points += event.attack
    player.defence_points += event.defence
    player.plunder += event.plunder


def _ban_changed(world: World, event: BanChanged) -> None:
    player = touch_player(world, event.player)
    player.banned = event.banned
    player.ban = Restriction(event.reason, event.until_ms) if event.banned else None
    if event.until_ms is None:
        world.agenda.cancel("ban_end", player.id)
    else:
        world.agenda.schedule("ban_end", player.id, event.until_ms)


def _mute_changed(world: World, event: MuteChanged) -> None:
    mute = Restriction(event.reason, event.until_ms) if event.muted else None
    touch_player(world, event.player).mute = mute


def _player_renamed(world: World, event: PlayerRenamed) -> None:
    touch_player(world, event.player).name = event.name


def _shield_ended(world: World, event: ShieldEnded) -> None:
    touch_player(world, event.player).shield_until_ms = world.now_ms


def _vacation_changed(world: World, event: VacationChanged) -> None:
    player = touch_player(world, event.player)
    if player.is_away:  # Days of vacation are not idle days.
        player.active_ms = world.now_ms
    player.vacation_days = event.days_used
    if event.state in ("announced", "away"):
        player.vacation = Vacation(event.days, event.until_ms, away=event.state == "away")
        world.agenda.schedule("vacation", player.id, event.until_ms)
    else:
        player.vacation = None
        world.agenda.cancel("vacation", player.id)


def _player_erased(world: World, event: PlayerErased) -> None:
    player = touch_player(world, event.player)
    player.name, player.erased = event.name, True


APPLY: Final[Appliers] = {
    PlayerJoined: _player_joined,
    PlayerRetired: _player_retired,
    AggressionNoted: _aggression_noted,
    PointsScored: _points_scored,
    BanChanged: _ban_changed,
    PlayerErased: _player_erased,
    MuteChanged: _mute_changed,
    PlayerRenamed: _player_renamed,
    ShieldEnded: _shield_ended,
    VacationChanged: _vacation_changed,
    PasswordWasReset: only_tells,
}
