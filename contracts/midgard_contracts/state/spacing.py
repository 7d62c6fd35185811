"""Finds a cell that has no player's village near it."""

from collections.abc import Iterable
from math import isqrt


class Spacing:
    """Reads a world's `cells`, in which `mark` stands for a player's village."""

    def __init__(self, cells: bytearray, mark: int, side: int, spacing: int) -> None:
        self._cells, self._mark, self._side = cells, mark, side
        offsets = sorted(range(-spacing, spacing + 1), key=abs)
        self._rows = [(dy * side, isqrt(spacing**2 - dy**2)) for dy in offsets]
        # The village last found near each tile. While it stands, a crowded map needs no search.
        self._neighbours: dict[int, int] = {}

    def first_roomy(self, tiles: Iterable[int]) -> int | None:
        cells, mark, neighbours = self._cells, self._mark, self._neighbours
        for tile in tiles:
            if tile in neighbours and cells[neighbours[tile]] == mark:
                continue
            if (neighbour := self._neighbour_of(tile)) is None:
                return tile
            neighbours[tile] = neighbour
        return None

    def _neighbour_of(self, tile: int) -> int | None:
        west = (tile - 1) % self._side
        east = self._side - 1 - west
        for shift, reach in self._rows:
            middle = tile + shift
            start, end = middle - min(reach, west), middle + min(reach, east) + 1
            if middle > 0 and (found := self._cells.find(self._mark, start, end)) >= 0:
                return found
        return None
