"""Paths by movement cost.

A step costs the mean of its two tiles, in tenths of a tick, and 1.4 times that on a diagonal.
Water rims the land, so no step needs a check of bounds.
"""

from collections.abc import Collection
from heapq import heappop, heappush
from itertools import pairwise
from typing import Final, NamedTuple

from midgard_contracts.holds.rules import LandRules
from midgard_contracts.holds.views import FOREST, MARSH, OPEN

_STRAIGHT: Final = 5
_DIAGONAL: Final = 7
_UNREACHED: Final = 1 << 29
_SETTLED: Final = -1
# A search overrates the way ahead by a fifth. It then visits far fewer tiles, and its path costs
# at most a fifth more than the cheapest that uses no road.
_HASTE_PERCENT: Final = 120
# A heap of plain numbers is quicker than one of tuples. A tile takes the lowest bits.
_TILE_BITS: Final = 16
_TILE_MASK: Final = (1 << _TILE_BITS) - 1


class Ground(NamedTuple):
    """Water costs 0. A step is its offset in tiles, its weight, and its way across and down."""

    land: LandRules
    costs: bytearray
    roads: list[tuple[int, int]]
    steps: list[tuple[int, int, int, int]]


def ground_of(land: LandRules, terrain: bytes, roads: Collection[int]) -> Ground:
    size, prices = land.size, bytearray(256)
    prices[ord(OPEN)] = land.open_cost
    prices[ord(FOREST)] = land.forest_cost
    prices[ord(MARSH)] = land.marsh_cost
    costs = bytearray(terrain.translate(prices))
    for tile in roads:
        costs[tile] = land.road_cost
    steps = [
        (down * size + across, _DIAGONAL if across and down else _STRAIGHT, across, down)
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
        if across or down
    ]
    return Ground(land, costs, [divmod(tile, size) for tile in roads], steps)


def step_cost(ground: Ground, here: int, there: int) -> int:
    weight = _STRAIGHT if abs(here - there) in (1, ground.land.size) else _DIAGONAL
    return (ground.costs[here] + ground.costs[there]) * weight


def path_cost(ground: Ground, start: int, path: list[int]) -> int:
    return sum(step_cost(ground, *step) for step in pairwise([*path, start]))


def direct_path(ground: Ground, start: int, goal: int) -> list[int]:
    """The tiles after `start`, the goal first. Both are land, and all land is connected."""
    return _search(ground, start, goal, ground.land.open_cost)


def find_path(ground: Ground, start: int, goal: int) -> list[int]:
    """The cheaper of the direct path, and that by the roads nearest to its two ends."""
    direct, land = direct_path(ground, start, goal), ground.land
    if not ground.roads:
        return direct
    joins, leaves = _nearest_road(ground, start), _nearest_road(ground, goal)
    off_road = _length(ground, start, joins) + _length(ground, leaves, goal)
    at_best = off_road * land.open_cost + _length(ground, joins, leaves) * land.road_cost
    if at_best >= _length(ground, start, goal) * land.open_cost:
        return direct
    by_road = (
        direct_path(ground, leaves, goal)
        + _search(ground, joins, leaves, land.road_cost)
        + direct_path(ground, start, joins)
    )
    return min(direct, by_road, key=lambda path: path_cost(ground, start, path))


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
        for offset, weight, _, _ in steps:
            beside = tile + offset
            total = so_far + (here + costs[beside]) * weight
            if total < spent[beside] and costs[beside]:
                spent[beside], onward[beside] = total, tile
                heappush(heap, total << _TILE_BITS | beside)
    return onward


def _length(ground: Ground, one: int, other: int) -> int:
    """In tenths of a tile, by straight and diagonal steps."""
    size = ground.land.size
    across, down = abs(one % size - other % size), abs(one // size - other // size)
    return 10 * max(across, down) + 4 * min(across, down)


def _nearest_road(ground: Ground, tile: int) -> int:
    y, x = divmod(tile, ground.land.size)
    squares = [(row - y) * (row - y) + (column - x) * (column - x) for row, column in ground.roads]
    y, x = ground.roads[squares.index(min(squares))]
    return y * ground.land.size + x


def _search(ground: Ground, start: int, goal: int, usual_cost: int) -> list[int]:
    """A*, which expects tiles of `usual_cost` ahead. This is the game's hottest loop."""
    costs, steps, size = ground.costs, ground.steps, ground.land.size
    along, aside = usual_cost * _HASTE_PERCENT // 10, usual_cost * _HASTE_PERCENT * 4 // 100
    goal_y, goal_x = divmod(goal, size)
    spent, came_from, heap = {start: 0}, {}, [start]
    while (tile := heappop(heap) & _TILE_MASK) != goal:
        if (so_far := spent[tile]) == _SETTLED:
            continue
        spent[tile], here = _SETTLED, costs[tile]
        east, south = tile % size - goal_x, tile // size - goal_y
        for offset, weight, across, down in steps:
            there = costs[beside := tile + offset]
            total = so_far + (here + there) * weight
            if there and total < spent.get(beside, _UNREACHED):
                spent[beside], came_from[beside] = total, tile
                across, down = abs(east + across), abs(south + down)
                ahead = (
                    along * across + aside * down
                    if across > down
                    else along * down + aside * across
                )
                heappush(heap, (total + ahead) << _TILE_BITS | beside)
    path = []
    while tile != start:
        path.append(tile)
        tile = came_from[tile]
    return path
