"""What the world and each player hold at the end of a day.

Stock accrues between records, and is booked only when it is next touched. So a day's figures need
what had accrued, but was not yet booked, when the day ended.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from midgard_contracts.events.books import StockSettled
from midgard_contracts.state.entities import Garrison, March, Offer, Site, Village
from midgard_contracts.state.training import ready_units, settlement_with
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS, NOTHING, Resources, Units
from midgard_projections.store.rows import Row


class AccrualRow(Row, frozen=True):
    """In grains, for all the holders of one kind. Only the `stock` of each is ever booked."""

    position: int
    day: int
    holder: str
    stock: Resources
    produced: Resources
    upkeep: int
    overflow: Resources


class HoldingsRow(Row, frozen=True):
    """A player's whole units of resources, and their units by kind, wherever they are."""

    position: int
    day: int
    player_id: int
    stock: Resources
    units: Units


def take_stock(
    world: World, position: int, day: int, at_ms: int
) -> tuple[list[AccrualRow], list[HoldingsRow]]:
    """The rows of `day`, with stock grown until `at_ms`, for the record at `position`."""
    totals = {holder: [NOTHING] * 4 for holder in ("village", "oasis", "march", "offer")}
    stock: dict[int, Resources] = defaultdict(lambda: NOTHING)
    units: dict[int, Counter[str]] = defaultdict(Counter)
    for site, accrued, alike in _accruals(world, at_ms):
        parts = accrued.stock, accrued.produced, Resources(wheat=accrued.upkeep), accrued.overflow
        sums = totals[site.account]
        for index, part in enumerate(parts):
            if part:
                sums[index] += part * alike
        if site.player and type(site) is Village:
            stock[site.player] += accrued.stock // GRAINS
            units[site.player].update(site.units)
            for batch, number, _ in ready_units(world, site, at_ms):
                units[site.player][batch.unit] += number
    stores: list[March | Offer] = [*world.marches.values(), *world.offers.values()]
    stacks: list[March | Garrison] = [*world.marches.values(), *world.garrisons.values()]
    for store in stores:
        totals[store.account][0] += store.stock
        stock[store.player] += store.stock // GRAINS
    for stack in stacks:
        units[stack.player].update(stack.units)
    accruals = [
        AccrualRow(position, day, holder, held, produced, eaten.wheat, overflow)
        for holder, (held, produced, eaten, overflow) in totals.items()
    ]
    return accruals, [
        HoldingsRow(position, day, each, stock[each], dict(units[each])) for each in stock
    ]


def _accruals(world: World, at_ms: int) -> Iterator[tuple[Site, StockSettled, int]]:
    """Most sites are wild and untouched, so one stands for all that are alike."""
    alike: dict[object, list[Site]] = {}
    for site in world.sites.values():
        if site.player:
            alike[site.id] = [site]
        else:
            production = site.production if type(site) is Village else None
            capacity = site.capacity if type(site) is Village else None
            alike.setdefault((site.settled_ms, site.stock, production, capacity), []).append(site)
    for site, *others in alike.values():
        ready = ready_units(world, site, at_ms)
        yield site, settlement_with(world, site, ready, at_ms), 1 + len(others)
