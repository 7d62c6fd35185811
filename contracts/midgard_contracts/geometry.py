"""The square map: its cells, their tile numbers and the distances between them."""

from msgspec import Struct


class Grid(Struct, frozen=True, gc=False):
    """Cells from -radius to radius on both axes, numbered from 1 in reading order."""

    radius: int

    @property
    def side(self) -> int:
        return 2 * self.radius + 1

    def holds(self, x: int, y: int) -> bool:
        return -self.radius <= x <= self.radius and -self.radius <= y <= self.radius

    def tile(self, x: int, y: int) -> int:
        radius = self.radius
        return (radius - y) * (2 * radius + 1) + x + radius + 1

    def cell(self, tile: int) -> tuple[int, int]:
        row, column = divmod(tile - 1, 2 * self.radius + 1)
        return column - self.radius, self.radius - row

    def window(self, x: int, y: int, reach: int) -> list[range]:
        """The tiles of a square around x, y that are on the map, a row at a time."""
        edge = self.radius
        west, east = max(x - reach, -edge), min(x + reach, edge)
        rows = range(min(y + reach, edge), max(y - reach, -edge) - 1, -1)
        return [range(self.tile(west, row), self.tile(east, row) + 1) for row in rows]


def distance_squared(x: int, y: int, other_x: int, other_y: int) -> int:
    return (x - other_x) ** 2 + (y - other_y) ** 2


def quadrant_of(x: int, y: int) -> int:
    """0 is north-east, 1 north-west, 2 south-east, 3 south-west. An axis counts as positive."""
    return (x < 0) + 2 * (y < 0)
