"""Checks that many rules begin with."""

from collections.abc import Mapping

from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import Garrison, March, Player, Village
from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import World
from midgard_contracts.values import Units
from midgard_services.game.kernel.phrases import counts
from midgard_services.game.kernel.rule import RefusedError, Sender


def playing(world: World, player_id: int) -> Player:
    player = world.players.get(player_id)
    if player is None or not player.villages:
        detail = f"Player {player_id} is not in this world. They must send `join_world` first."
        raise RefusedError("not_found", detail)
    return player


def known_player(world: World, player_id: int) -> Player:
    """A retired player counts, as they could join again."""
    if (player := world.players.get(player_id)) is None:
        raise RefusedError("not_found", f"Player {player_id} has never joined this world.")
    return player


def is_sidelined(world: World, player_id: int) -> bool:
    """Whether a player is banned or erased, so that nothing may act for them."""
    return world.has(Change.BANS_STOP_ALL) and world.players[player_id].is_shut_out


def require_not_sidelined(world: World, player_id: int) -> None:
    if is_sidelined(world, player_id):
        detail = f"Player {player_id} is banned. Name another."
        raise RefusedError("invalid_target", detail, Facts(reason="banned", player=player_id))


def any_village(world: World, village_id: int) -> Village:
    village = world.villages.get(village_id)
    if village is None:
        raise RefusedError("not_found", f"There is no village {village_id}. Name one that stands.")
    return village


def own_village(world: World, sender: Sender, village_id: int) -> Village:
    village = any_village(world, village_id)
    if village.player != sender.player:
        raise RefusedError("forbidden", f"Village {village_id} is not yours. Name one of your own.")
    return village


def own_march(world: World, sender: Sender, march_id: int) -> March:
    # One answer for both, or guessing ids would give away other players' scouts.
    march = world.marches.get(march_id)
    if march is None or march.player != sender.player:
        raise RefusedError("not_found", f"You have no march {march_id}. Name one on its way.")
    return march


def require_units(world: World, stack: Village | Garrison, units: Units) -> None:
    if type(stack) is Village:
        stack = village_at(world, stack, world.now_ms)
    for kind, count in units.items():
        if stack.units.get(kind, 0) < count:
            present = {kind: stack.units.get(kind, 0) for kind in units}
            detail = f"Needs {counts(units)}; there are {counts(present)}."
            facts = Facts(needed=dict(units), present=present)
            raise RefusedError("not_enough_units", detail, facts)


def require_buildings(village: Village, needs: Mapping[str, int], purpose: str) -> None:
    if not needs:
        return
    missing = [
        f"{building} at level {level} (it is at {village.level(building)})"
        for building, level in needs.items()
        if village.level(building) < level
    ]
    if missing:
        levels = {building: village.level(building) for building in needs}
        detail = f"{purpose} needs {' and '.join(missing)}."
        facts = Facts(reason="buildings", needed=dict(needs), present=levels)
        raise RefusedError("requirements_not_met", detail, facts)
