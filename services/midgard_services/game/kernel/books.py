"""Moving resources and units. Every move names its source and its sink."""

from midgard_contracts.events.books import Account, ResourcesMoved, StoreOverflowed, UnitsMoved
from midgard_contracts.events.villages import UnitTrained, UpkeepChanged
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.state.accrual import fits, settlement, stock_at
from midgard_contracts.state.entities import Site, Stack, Store, Village
from midgard_contracts.state.training import Ready, ready_units, settlement_with, village_at
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS, RESOURCES, Resources, Units
from midgard_services.game.kernel.phrases import counts
from midgard_services.game.kernel.rule import Events, RefusedError


def settle(world: World, site: Site) -> Events:
    """Bring a stock up to now, before it or its rates change."""
    if ready := ready_units(world, site, world.now_ms):
        yield from _enlist(world, site, ready)
    elif site.settled_ms != world.now_ms:
        yield settlement(site, world.rules.oases, world.now_ms)


def catch_up(world: World, site: Site) -> Events:
    """Put a village's ready units on record. A rule does this before it reads `Village.units`.

    Its owner sees these events. So a guard, and a rule that must go unseen, use `village_at`.
    """
    if ready := ready_units(world, site, world.now_ms):
        yield from _enlist(world, site, ready)


def spill(world: World, village: Village) -> Events:
    """Lose whatever the stores cannot hold."""
    if not fits(village.stock, village.capacity):
        yield settlement(village, world.rules.oases, world.now_ms)


def stock_of(world: World, store: Store) -> Resources:
    """In whole units, as of now."""
    if type(store) is Village:
        store = village_at(world, store, world.now_ms)
    if isinstance(store, Site):
        return stock_at(store, world.rules.oases, world.now_ms)
    return store.stock // GRAINS


def move_resources(
    world: World, resources: Resources, source: Store | Account, sink: Store | Account
) -> Events:
    if not resources:
        return
    for side in (source, sink):
        if isinstance(side, Site):
            yield from settle(world, side)
    lost = overflow_of(world, sink, resources) if isinstance(sink, Village) else None
    yield (moved := ResourcesMoved(*_sides(source, sink), resources))
    if isinstance(sink, Village):
        yield from spill(world, sink)
        if lost and sink.player and world.has(Change.OVERFLOW_REPORTED):
            yield StoreOverflowed(sink.player, sink.id, moved.source, resources - lost, lost)


def overflow_of(world: World, village: Village, resources: Resources) -> Resources | None:
    """The part of these goods for which the village has no room now, if any."""
    return resources.beyond(village.capacity.beyond(stock_of(world, village))) or None


def move_units(
    world: World, units: Units, source: Stack | Account, sink: Stack | Account
) -> Events:
    if units:
        for side in (source, sink):
            if type(side) is Village:
                yield from catch_up(world, side)
        # A copy, for `units` may be the very stack that this event empties.
        yield UnitsMoved(*_sides(source, sink), dict(units))


def pay(world: World, village: Village, cost: Resources, sink: Account) -> Events:
    """Spend from a village's stock, or refuse. It is a rule's last guard and its first step."""
    require_resources(world, village, cost)
    yield from move_resources(world, cost, village, sink)


def require_resources(world: World, village: Village, cost: Resources) -> None:
    stock = stock_of(world, village)
    if not stock.covers(cost):
        price: dict[str, int] = dict(zip(RESOURCES, cost.amounts(), strict=True))
        held: dict[str, int] = dict(zip(RESOURCES, stock.amounts(), strict=True))
        short = {each: price[each] - held[each] for each in price if price[each] > held[each]}
        detail = f"Needs {counts(price)}; the village is short of {counts(short)}."
        facts = Facts(needed=price, present=held, village=village.id)
        raise RefusedError("not_enough_resources", detail, facts)


def _enlist(world: World, village: Site, ready: list[Ready]) -> Events:
    assert isinstance(village, Village)
    if village.settled_ms != world.now_ms:
        yield settlement_with(world, village, ready, world.now_ms)
    units: Units = {}
    upkeep = village.upkeep
    for batch, number, each_upkeep in ready:
        for _ in range(number):
            yield UnitTrained(village.player, village.id, batch.id, batch.left - 1)
        units[batch.unit] = units.get(batch.unit, 0) + number
        upkeep += number * each_upkeep
    yield UnitsMoved(*_sides("training", village), units)
    if upkeep != village.upkeep:
        yield UpkeepChanged(village.player, village.id, upkeep)


def _sides(
    source: Store | Stack | Account, sink: Store | Stack | Account
) -> tuple[tuple[int, ...], Account, int, Account, int]:
    giver = taker = source_id = sink_id = 0
    if not isinstance(source, str):
        giver, source_id, source = source.player, source.id, source.account
    if not isinstance(sink, str):
        taker, sink_id, sink = sink.player, sink.id, sink.account
    both = giver and taker and giver != taker
    players = (giver, taker) if both else (giver or taker,) if giver or taker else ()
    return players, source, source_id, sink, sink_id
