"""Folding the events of players."""

from typing import Final

from midgard_contracts.events.players import (
    AggressionNoted,
    BanChanged,
    PlayerErased,
    PlayerJoined,
    PlayerRetired,
    PointsScored,
)
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import Appliers, World


def touch_player(world: World, player_id: int) -> Player:
    player = world.players[player_id]
    world.touched.append(player)
    return player


def _player_joined(world: World, event: PlayerJoined) -> None:
    player = world.players[event.player] = Player(
        id=event.player,
        name=event.name,
        joined_ms=world.now_ms,
        active_ms=world.now_ms,
        quadrant=event.quadrant,
        shield_until_ms=event.shield_until_ms,
        bonus_until_ms=event.bonus_until_ms,
    )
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
    touch_player(world, event.player).banned = event.banned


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
}
