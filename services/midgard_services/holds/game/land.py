"""The land that a seed gives: its terrain, and where its strongholds stand."""

from collections.abc import Iterator
from math import isqrt
from typing import Final

from midgard_contracts.holds.rules import HoldRules, LandRules
from midgard_contracts.holds.views import FOREST, MARSH, OPEN, WATER
from midgard_services.game.kernel.dice import roll

_OPEN: Final = ord(OPEN)
_FOREST: Final = ord(FOREST)
_MARSH: Final = ord(MARSH)
_WATER: Final = ord(WATER)
_HEIGHTS: Final = 1_000
# Bearings are points on the rim of a square, this many to a side.
_SIDE: Final = 1_000


def stronghold_sites(rules: HoldRules, seed: str) -> list[tuple[int, int]]:
    """Each lies at its distance from the middle, in a sector of its own."""
    middle, sector = rules.land.size // 2, 4 * _SIDE // len(rules.strongholds)
    first, sites = roll(seed, "first_bearing", 0, 4 * _SIDE), []
    for index, stronghold in enumerate(rules.strongholds):
        bearing = first + index * sector + roll(seed, "bearing", index, sector // 2)
        turns, along = divmod(bearing, _SIDE)
        across, down = 2 * along - _SIDE, _SIDE
        for _ in range(turns % 4):
            across, down = down, -across
        length = isqrt(across * across + down * down)
        x, y = across * stronghold.distance // length, down * stronghold.distance // length
        sites.append((middle + x, middle + y))
    return sites


def generate_terrain(rules: HoldRules, seed: str) -> bytes:
    """Every tile that is not water can be reached on foot from the castle."""
    size, middle = rules.land.size, rules.land.size // 2
    terrain = _wilderness(rules.land, seed)
    clearing = rules.castle.radius
    for down in range(-clearing, clearing + 1):
        half, tile = isqrt(clearing * clearing - down * down), (middle + down) * size + middle
        terrain[tile - half : tile + half + 1] = bytes([_OPEN]) * (2 * half + 1)
    for x, y in stronghold_sites(rules, seed):
        for tile in _line(size, x, y):
            if terrain[tile] == _WATER:
                terrain[tile] = _MARSH
    terrain[:size] = terrain[-size:] = bytes([_WATER]) * size
    terrain[::size] = terrain[size - 1 :: size] = bytes([_WATER]) * size
    return _without_islands(terrain, size)


def _wilderness(land: LandRules, seed: str) -> bytearray:
    """The lowest ground is water, with marsh about it. Forest has a pattern of its own."""
    heights, growth = _noise(land, seed, "height"), _noise(land, seed, "growth")
    shore = _percentile(heights, land.water_percent)
    dry = _percentile(heights, land.water_percent + land.marsh_percent)
    wooded = _percentile(growth, land.forest_percent)
    return bytearray(
        _WATER
        if height < shore
        else _MARSH
        if height < dry
        else _FOREST
        if trees < wooded
        else _OPEN
        for height, trees in zip(heights, growth, strict=True)
    )


def _noise(land: LandRules, seed: str, purpose: str) -> list[int]:
    """Rolls on a coarse lattice, blended over the tiles between."""
    patch, points = land.patch, land.size // land.patch + 2
    blends = [divmod(along, patch) for along in range(land.size)]
    rows = []
    for row in range(points):
        rolled = [roll(seed, purpose, row * points + point, _HEIGHTS) for point in range(points)]
        rows.append([rolled[at] * (patch - past) + rolled[at + 1] * past for at, past in blends])
    return [
        above * (patch - past) + below * past
        for at, past in blends
        for above, below in zip(rows[at], rows[at + 1], strict=True)
    ]


def _percentile(values: list[int], percent: int) -> int:
    return sorted(values)[(len(values) - 1) * percent // 100]


def _line(size: int, x: int, y: int) -> Iterator[int]:
    middle = size // 2
    steps = max(abs(x - middle), abs(y - middle))
    for step in range(1, steps + 1):
        yield (middle + (y - middle) * step // steps) * size + middle + (x - middle) * step // steps


def _without_islands(terrain: bytearray, size: int) -> bytes:
    around = (-size - 1, -size, -size + 1, -1, 1, size - 1, size, size + 1)
    kept, middle = bytearray([_WATER]) * len(terrain), size // 2 * (size + 1)
    kept[middle], reached = terrain[middle], [middle]
    for tile in reached:
        for offset in around:
            if kept[beside := tile + offset] != terrain[beside]:
                kept[beside] = terrain[beside]
                reached.append(beside)
    return bytes(kept)
