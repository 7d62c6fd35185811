"""What an operator may take from a player: goods, units, their say and their name."""

from typing import Final

from midgard_contracts.commands.admin import (
    BanPlayer,
    ErasePlayer,
    TakeResources,
    TakeUnits,
    UnbanPlayer,
)
from midgard_contracts.commands.holds import EndHold, PayTribute
from midgard_contracts.events.players import BanChanged, PlayerErased
from midgard_contracts.events.villages import VillageRenamed
from midgard_contracts.records import Order
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.books import move_units, pay
from midgard_services.game.kernel.guards import any_village, require_units
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.garrisons import end_if_empty

ERASED_VILLAGE: Final = "Nameless stead"


def take_resources(world: World, sender: Sender, command: TakeResources) -> Events:
    village = any_village(world, command.village)
    yield from pay(world, village, Resources.of(command.resources), "operator")


def take_units(world: World, sender: Sender, command: TakeUnits) -> Events:
    village = any_village(world, command.village)
    if command.stationed_at is None:
        require_units(world, village, command.units)
        yield from move_units(world, command.units, village, "operator")
        return
    abroad = map(world.garrisons.__getitem__, village.abroad)
    garrison = next((each for each in abroad if each.site == command.stationed_at), None)
    if garrison is None:
        detail = f"Village {village.id} has no units in {command.stationed_at}. Name another site."
        raise RefusedError("not_found", detail)
    require_units(world, garrison, command.units)
    yield from move_units(world, command.units, garrison, "operator")
    yield from end_if_empty(world, garrison)


def ban_player(world: World, sender: Sender, command: BanPlayer) -> Events:
    yield BanChanged(_known(world, command.player).id, banned=True)


def unban_player(world: World, sender: Sender, command: UnbanPlayer) -> Events:
    yield BanChanged(_known(world, command.player).id, banned=False)


def erase_player(world: World, sender: Sender, command: ErasePlayer) -> Events:
    player = _known(world, command.player)
    yield PlayerErased(player.id, f"Erased {player.id}")
    for village in player.villages:
        yield VillageRenamed(village, ERASED_VILLAGE)


def require_good_standing(world: World, order: Order) -> None:
    """A hold's news is not its player's order, and the two logs must go on agreeing."""
    player = world.players.get(order.player)
    shut_out = player and (player.banned or player.erased)
    if shut_out and not isinstance(order.command, PayTribute | EndHold):
        raise RefusedError("banned", "You are banned from this world. Ask its operator why.")


def _known(world: World, player_id: int) -> Player:
    """A retired player counts, as they could join again."""
    if (player := world.players.get(player_id)) is None:
        raise RefusedError("not_found", f"Player {player_id} has never joined this world.")
    return player
