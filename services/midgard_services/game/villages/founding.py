"""A new village, and the end of a first village's head start."""

from midgard_contracts.events.villages import VillageFounded
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.books import move_resources
from midgard_services.game.kernel.rule import Events
from midgard_services.game.villages.economy import review_economy


def found(world: World, player_id: int, village_id: int, x: int, y: int) -> Events:
    rules, player = world.rules, world.players[player_id]
    capital = not player.villages
    buildings = {
        name: (building.start_level,) + (0,) * (building.copies - 1)
        for name, building in rules.buildings.items()
        if building.produces or building.start_level
    }
    name = default_name(len(player.villages))
    yield VillageFounded(player_id, village_id, name, x, y, buildings, capital)
    village = world.villages[village_id]
    yield from review_economy(world, village)
    stock = rules.villages.first_stock if capital else rules.villages.founded_stock
    yield from move_resources(world, Resources.each(stock), "founding", village)
    if capital:
        yield TimerSet("beginner_bonus", village_id, player.bonus_until_ms)


def default_name(earlier_villages: int) -> str:
    return f"Outpost {earlier_villages}" if earlier_villages else "Homestead"


def end_beginner_bonus(world: World, village_id: int) -> Events:
    yield from review_economy(world, world.villages[village_id])
