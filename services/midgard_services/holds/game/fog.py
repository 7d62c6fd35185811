"""Fog. Once lifted from a tile, it never returns."""

from math import isqrt
from typing import Final

from midgard_contracts.holds.views import FOG
from midgard_services.holds.game.entities import Placed
from midgard_services.holds.game.state import Hold

FOGGED: Final = ord(FOG)


def lift_fog(hold: Hold, viewer: Placed, sight: int) -> None:
    size, chart, terrain, x = hold.size, hold.chart, hold.terrain, viewer.x
    if hold.surveyed.get(tile := viewer.y * size + x, -1) >= sight:
        return
    hold.surveyed[tile] = sight
    for y in range(max(0, viewer.y - sight), min(size, viewer.y + sight + 1)):
        down, row = y - viewer.y, y * size
        half = isqrt(sight * sight - down * down)
        west = row + x - half if half < x else row
        east = row + x + half + 1 if x + half < size else row + size
        chart[west:east] = terrain[west:east]


def in_view(hold: Hold, thing: Placed) -> bool:
    return hold.chart[thing.y * hold.size + thing.x] != FOGGED
