"""Units that are ready but not yet on record, worked out when a village is looked at.

A unit stands in its village, and eats, from the millisecond at which its training ends. No record
is made then. The unit goes on record when the village is next touched, or when its batch's timer
rings. So `Village.units`, `upkeep` and `stock` may lag, and a reader asks `village_at` instead.
"""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from midgard_contracts.events.books import StockSettled
from midgard_contracts.revisions import Change
from midgard_contracts.state.accrual import Granary, settlement
from midgard_contracts.state.entities import Batch, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources


class Ready(NamedTuple):
    """The first `number` units that are left of a batch. Each eats `upkeep`."""

    batch: Batch
    number: int
    upkeep: int


def ready_units(world: World, site: Site, at_ms: int) -> list[Ready]:
    """The units that are ready by `at_ms` and not on record, the earliest batch first."""
    if type(site) is not Village or not site.batches or not world.has(Change.LAZY_TRAINING):
        return []
    ready = [
        first_units(world, batch, number)
        for batch in map(world.batches.__getitem__, site.batches)
        if batch.next_ms <= at_ms and (number := ready_number(world, batch, at_ms))
    ]
    if len(ready) > 1:
        ready.sort(key=lambda each: each.batch.next_ms)
    return ready


def ready_number(world: World, batch: Batch, at_ms: int) -> int:
    """A unit with the batch's timer on it waits for that timer's turn within its millisecond."""
    timer_ms = world.agenda.due_ms("training", batch.id)
    return batch.finished_by(at_ms if timer_ms is None else min(at_ms, timer_ms - 1))


def first_units(world: World, batch: Batch, number: int) -> Ready:
    upkeep = batch.former_upkeep
    return Ready(batch, number, world.rules.units[batch.unit].upkeep if upkeep is None else upkeep)


def one_by_one(ready: Iterable[Ready]) -> list[tuple[int, int, Batch]]:
    """The time, the upkeep and the batch of each unit, the earliest first."""
    units = [
        (batch.next_ms + index * batch.each_ms, upkeep, batch)
        for batch, number, upkeep in ready
        for index in range(number)
    ]
    units.sort(key=itemgetter(0))
    return units


def settlement_with(world: World, site: Site, ready: list[Ready], at_ms: int) -> StockSettled:
    """The event that brings a stock up to `at_ms`, with each ready unit fed from its own time."""
    plain = settlement(site, world.rules.oases, at_ms)
    if not ready:
        return plain
    assert isinstance(site, Village)
    granary = Granary(site)
    for unit_ms, upkeep, _ in one_by_one(ready):
        granary.run_until(unit_ms)
        granary.upkeep += upkeep
    granary.run_until(at_ms)
    stock = replace(plain.stock, wheat=granary.wheat)
    overflow = site.stock + plain.produced - Resources(wheat=granary.eaten) - stock
    return replace(
        plain,
        stock=stock,
        upkeep=granary.eaten,
        overflow=overflow or None,
        starved_ms=granary.starved_ms,
    )


def village_at(world: World, village: Village, at_ms: int) -> Village:
    """The village with its ready units in it. It is for reading, since it may be a copy.

    A copy lists no batches, so that its units cannot be counted twice. `batch_at` gives those.
    """
    if not (ready := ready_units(world, village, at_ms)):
        return village
    settled = settlement_with(world, village, ready, at_ms)
    units, upkeep = dict(village.units), village.upkeep
    for batch, number, each_upkeep in ready:
        units[batch.unit] = units.get(batch.unit, 0) + number
        upkeep += number * each_upkeep
    return replace(
        village,
        stock=settled.stock,
        settled_ms=at_ms,
        starved_ms=village.starved_ms + settled.starved_ms,
        upkeep=upkeep,
        units=units,
        batches=[],
    )


def batch_at(world: World, batch: Batch, at_ms: int) -> Batch:
    """The batch without its ready units. It is for reading, since it may be a copy."""
    if not world.has(Change.LAZY_TRAINING) or not (number := ready_number(world, batch, at_ms)):
        return batch
    return replace(batch, left=batch.left - number, next_ms=batch.next_ms + number * batch.each_ms)
