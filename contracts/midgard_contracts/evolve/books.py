"""Folding changes to resources and units. Nothing may go below zero, even in production."""

from collections.abc import Mapping
from typing import Any, Final

from midgard_contracts.events.books import ResourcesMoved, StockSettled, StoreOverflowed, UnitsMoved
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.world import Appliers, World
from midgard_contracts.values import GRAINS

_TABLE_OF: Final[Mapping[str, str]] = {
    "village": "villages",
    "oasis": "oases",
    "march": "marches",
    "garrison": "garrisons",
    "offer": "offers",
}


def _holder(world: World, account: str, holder_id: int) -> Any:
    holder = getattr(world, _TABLE_OF[account])[holder_id]
    world.touched.append(holder)
    return holder


def _stock_settled(world: World, event: StockSettled) -> None:
    site = _holder(world, event.holder, event.id)
    site.stock = event.stock
    site.settled_ms = world.now_ms
    if event.starved_ms:
        site.starved_ms += event.starved_ms


def _resources_moved(world: World, event: ResourcesMoved) -> None:
    grains = event.resources * GRAINS
    if event.source_id:
        source = _holder(world, event.source, event.source_id)
        if not source.stock.covers(grains):
            raise ValueError(f"{event.source} {event.source_id} lacks {event.resources}")
        source.stock -= grains
    if event.sink_id:
        _holder(world, event.sink, event.sink_id).stock += grains


def _units_moved(world: World, event: UnitsMoved) -> None:
    if event.source_id:
        units = _holder(world, event.source, event.source_id).units
        for kind, count in event.units.items():
            left = units.get(kind, 0) - count
            if left < 0:
                raise ValueError(f"{event.source} {event.source_id} lacks {count} {kind}")
            if left:
                units[kind] = left
            else:
                del units[kind]
    if event.sink_id:
        units = _holder(world, event.sink, event.sink_id).units
        for kind, count in event.units.items():
            units[kind] = units.get(kind, 0) + count


APPLY: Final[Appliers] = {
    StockSettled: _stock_settled,
    ResourcesMoved: _resources_moved,
    UnitsMoved: _units_moved,
    StoreOverflowed: only_tells,
}
