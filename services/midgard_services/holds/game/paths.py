"""Cheapest paths. A step costs the mean of its two tiles, in tenths of a tick, and 1.4 times
that on a diagonal. Water rims the land, so no step needs a check of bounds.
"""

from collections.abc import Collection
from heapq import heappop, heappush
from typing import Final, NamedTuple

from midgard_contracts.holds.rules import LandRules
from midgard_contracts.holds.views import FOREST, MARSH, OPEN

_STRAIGHT: Final = 5
_DIAGONAL: Final = 7
_UNREACHED: Final = 1 << 29
# A heap of plain numbers is quicker than one of tuples. A tile takes the lowest bits.
_TILE_BITS: Final = 16
_TILE_MASK: Final = (1 << _TILE_BITS) - 1
_COST_BITS: Final = 20


class Ground(NamedTuple):
    """Water costs 0. `paved` is the box round all roads: west, north, east and south."""

    land: LandRules
    costs: bytearray
    paved: tuple[int, int, int, int] | None
    steps: tuple[tuple[int, int], ...]


def ground_of(land: LandRules, terrain: bytes, roads: Collection[int]) -> Ground:
    size, prices = land.size, bytearray(256)
    prices[ord(OPEN)] = land.open_cost
    prices[ord(FOREST)] = land.forest_cost
    prices[ord(MARSH)] = land.marsh_cost
    costs = bytearray(terrain.translate(prices))
    for tile in roads:
        costs[tile] = land.road_cost
    xs, ys = [tile % size for tile in roads], [tile // size for tile in roads]
    straight = [(offset, _STRAIGHT) for offset in (-size, -1, 1, size)]
    diagonal = [(offset, _DIAGONAL) for offset in (-size - 1, -size + 1, size - 1, size + 1)]
    paved = (min(xs), min(ys), max(xs), max(ys)) if roads else None
    return Ground(land, costs, paved, (*straight, *diagonal))


def step_cost(ground: Ground, here: int, there: int) -> int:
    weight = _STRAIGHT if abs(here - there) in (1, ground.land.size) else _DIAGONAL
    return (ground.costs[here] + ground.costs[there]) * weight


def cheapest_path(ground: Ground, start: int, goal: int) -> list[int]:
    """The tiles after `start`, the goal first. Both are land, and all land is connected."""
    start_gap, goal_gap = _gap(ground, start), _gap(ground, goal)
    # Steps cost the same both ways, and the search is narrower towards the end far from roads.
    if goal_gap >= start_gap:
        return _search(ground, start, goal, goal_gap)[:-1]
    return _search(ground, goal, start, start_gap)[:0:-1]


def flow_towards(ground: Ground, goal: int) -> list[int]:
    """For every tile, the next on its cheapest way to `goal`."""
    costs, steps = ground.costs, ground.steps
    spent, onward = [_UNREACHED] * len(costs), [goal] * len(costs)
    spent[goal], heap = 0, [goal]
    while heap:
        entry = heappop(heap)
        tile, so_far = entry & _TILE_MASK, entry >> _TILE_BITS
        if so_far > spent[tile]:
            continue
        here = costs[tile]
        for offset, weight in steps:
            beside = tile + offset
            total = so_far + (here + costs[beside]) * weight
            if total < spent[beside] and costs[beside]:
                spent[beside], onward[beside] = total, tile
                heappush(heap, total << _TILE_BITS | beside)
    return onward


def _gap(ground: Ground, tile: int) -> int:
    """The least length, in tenths of a tile, that is off the roads at this end of any path."""
    if ground.paved is None:
        return _UNREACHED
    west, north, east, south = ground.paved
    y, x = divmod(tile, ground.land.size)
    across, down = max(west - x, x - east, 0), max(north - y, y - south, 0)
    return max(0, 10 * max(across, down) + 4 * min(across, down) - _DIAGONAL)


def _search(ground: Ground, start: int, goal: int, gap: int) -> list[int]:
    """A*, giving the tiles from `goal` back to `start`. This is the game's hottest loop."""
    costs, steps, size = ground.costs, ground.steps, ground.land.size
    on_road, off_road = ground.land.road_cost, ground.land.open_cost
    gap_cost = (off_road - on_road) * gap
    goal_y, goal_x = divmod(goal, size)
    spent, came_from, done, heap = {start: 0}, {}, set(), [start]
    while (tile := heappop(heap) & _TILE_MASK) != goal:
        if tile in done:
            continue
        done.add(tile)
        so_far, here = spent[tile], costs[tile]
        for offset, weight in steps:
            beside = tile + offset
            if beside in done or not (there := costs[beside]):
                continue
            total = so_far + (here + there) * weight
            if total < spent.get(beside, _UNREACHED):
                spent[beside], came_from[beside] = total, tile
                across, down = abs(beside % size - goal_x), abs(beside // size - goal_y)
                length = 10 * across + 4 * down if across > down else 10 * down + 4 * across
                ahead = length * off_road if length < gap else length * on_road + gap_cost
                heappush(heap, ((total + ahead) << _COST_BITS | ahead) << _TILE_BITS | beside)
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path
