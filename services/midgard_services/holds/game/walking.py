"""How adventurers and enemies get about."""

from midgard_services.holds.game.entities import TENTHS, Enemy, Walker
from midgard_services.holds.game.paths import direct_path, find_path, step_cost
from midgard_services.holds.game.state import Hold


def footing(hold: Hold, x: int, y: int) -> int:
    """That tile or, if it is water or off the land, the first dry one on the way to the castle."""
    size, costs, castle = hold.size, hold.ground.costs, hold.castle
    x, y = min(max(x, 0), size - 1), min(max(y, 0), size - 1)
    while not costs[y * size + x]:
        x += (x < castle.x) - (x > castle.x)
        y += (y < castle.y) - (y > castle.y)
    return y * size + x


def spot_near(hold: Hold, tile: int, tiles: int) -> int:
    y, x = divmod(tile, hold.size)
    return footing(hold, x + hold.roll(-tiles, tiles), y + hold.roll(-tiles, tiles))


def next_tile(hold: Hold, walker: Walker, goal: int) -> int:
    """The next on the way to `goal`. A path serves while it ends near enough to a moving goal."""
    size, path = hold.size, walker.path
    if path and path[0] != goal:
        drift = max(abs(path[0] % size - goal % size), abs(path[0] // size - goal // size))
        if 2 * drift > len(path):
            path.clear()
    if not path:
        planner = direct_path if isinstance(walker, Enemy) else find_path
        path += planner(hold.ground, hold.tile_of(walker), goal)
    return path.pop() if path else goal


def step_to(hold: Hold, walker: Walker, tile: int, slowness_percent: int = 100) -> None:
    tenths = step_cost(hold.ground, hold.tile_of(walker), tile) * slowness_percent // 100
    walker.y, walker.x = divmod(tile, hold.size)
    # What was left of a tick is carried over, but not time spent standing.
    walker.ready = max(walker.ready, (hold.tick - 1) * TENTHS + 1) + tenths


def wait(hold: Hold, walker: Walker, ticks: int) -> None:
    walker.ready = (hold.tick + ticks) * TENTHS
