"""A player's own view and their public page, read from the folded state."""

from midgard_contracts import views
from midgard_contracts.diplomacy import alliance_with
from midgard_contracts.errors import ProblemError
from midgard_contracts.state.entities import Player, Restriction
from midgard_contracts.state.world import World
from midgard_contracts.visibility import Viewer


def joined_player(world: World, viewer: Viewer) -> Player:
    if (player := world.players.get(viewer.player)) is None:
        raise ProblemError("not_found", "You have not joined this world. Send `join_world` first.")
    return player


def player_view(world: World, viewer: Viewer, as_of_ms: int) -> views.PlayerView:
    player, rules = joined_player(world, viewer), world.rules.vacation
    away = player.vacation
    return views.PlayerView(
        epoch=world.epoch,
        position=world.position,
        as_of_ms=as_of_ms,
        id=player.id,
        name=player.name,
        population=player.population,
        villages=_entries(world, player),
        active_ms=player.active_ms,
        shield_until_ms=player.shield_until_ms,
        bonus_until_ms=player.bonus_until_ms,
        alliance_id=player.alliance or None,
        ban=_restriction(player.ban),
        mute=_restriction(player.mute_at(as_of_ms)),
        vacation=views.VacationView(away.away, away.days, away.until_ms) if away else None,
        vacation_days_left=max(0, rules.days_per_round - player.vacation_days) if rules else 0,
    )


def profile_view(world: World, player_id: int, as_of_ms: int) -> views.ProfileView:
    if (player := world.players.get(player_id)) is None:
        raise ProblemError("not_found", f"There is no player {player_id}. `search` finds names.")
    alliance = alliance_with(world, player_id)
    return views.ProfileView(
        epoch=world.epoch,
        position=world.position,
        as_of_ms=as_of_ms,
        id=player.id,
        name=player.name,
        joined_ms=player.joined_ms,
        population=player.population,
        attack=player.attack_points,
        defence=player.defence_points,
        plunder=player.plunder,
        villages=_entries(world, player),
        alliance_id=alliance.id if alliance else None,
        alliance_tag=alliance.tag if alliance else None,
        banned=player.is_shut_out,
        on_vacation=player.is_away,
        ban=_restriction(player.ban),
        mute=_restriction(player.mute_at(as_of_ms)),
    )


def _entries(world: World, player: Player) -> list[views.VillageEntry]:
    return [
        views.VillageEntry(own.id, own.name, own.x, own.y, own.population, own.capital)
        for own in map(world.villages.__getitem__, player.villages)
    ]


def _restriction(terms: Restriction | None) -> views.RestrictionView | None:
    return views.RestrictionView(terms.reason, terms.until_ms) if terms else None
