"""What an operator may take from a player: goods and units."""

from midgard_contracts.commands.admin import (
    TakeResources,
    TakeUnits,
)
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.books import move_units, pay
from midgard_services.game.kernel.guards import any_village, require_units
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.garrisons import end_if_empty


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
