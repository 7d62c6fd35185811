"""What grows with time alone, worked out when it is looked at rather than on a tick."""

from midgard_contracts.events.books import StockSettled
from midgard_contracts.ruleset.schema import OasisRules
from midgard_contracts.state.entities import Oasis, Site, Village
from midgard_contracts.values import DAY_MS, GRAINS, NOTHING, Resources


def settlement(site: Site, rules: OasisRules, now_ms: int) -> StockSettled:
    """The event that brings a stock up to `now_ms`. Settling in steps gives the same stock."""
    produced, eaten, net, stock = _accrue(site, rules, now_ms)
    empty_ms = granary_empty_ms(site) if not stock.wheat and isinstance(site, Village) else None
    starved_ms = 0 if empty_ms is None else now_ms - empty_ms
    overflow = None if stock is net else net - stock
    return StockSettled(
        site.player, site.account, site.id, stock, produced, eaten, overflow, starved_ms
    )


def stock_at(site: Site, rules: OasisRules, now_ms: int) -> Resources:
    """The whole units that a player sees and may spend."""
    return _accrue(site, rules, now_ms)[-1] // GRAINS


def fits(grains: Resources, capacity: Resources) -> bool:
    return (
        grains.wood <= capacity.wood * GRAINS
        and grains.clay <= capacity.clay * GRAINS
        and grains.iron <= capacity.iron * GRAINS
        and grains.wheat <= capacity.wheat * GRAINS
    )


def granary_empty_ms(village: Village) -> int | None:
    """When the wheat runs out, or last stood at 0. None if the village feeds itself."""
    deficit = village.upkeep - village.production.wheat
    return village.settled_ms - -village.stock.wheat // deficit if deficit > 0 else None


def loyalty_at(oasis: Oasis, rules: OasisRules, now_ms: int) -> int:
    """In grains."""
    regained = rules.loyalty_per_hour * (now_ms - oasis.loyal_ms)
    return min(rules.loyalty * GRAINS, oasis.loyalty + regained)


def _accrue(
    site: Site, rules: OasisRules, now_ms: int
) -> tuple[Resources, int, Resources, Resources]:
    """What was produced, the wheat eaten, the stock that this gives, and as much of it as fits."""
    if isinstance(site, Village):
        elapsed_ms = now_ms - site.settled_ms
        made, hunger, limit = site.production * elapsed_ms, site.upkeep * elapsed_ms, site.capacity
    elif site.village:
        made, hunger, limit = NOTHING, 0, NOTHING
    else:
        made, hunger, limit = _wild_output(site, rules, now_ms), 0, Resources.each(rules.wild_stock)
    held = site.stock
    wheat = held.wheat + made.wheat
    eaten = hunger if hunger < wheat else wheat
    net = Resources(
        held.wood + made.wood, held.clay + made.clay, held.iron + made.iron, wheat - eaten
    )
    return made, eaten, net, net if fits(net, limit) else net.capped(limit * GRAINS)


def _wild_output(oasis: Oasis, rules: OasisRules, now_ms: int) -> Resources:
    # Counted from time 0, so that no settlement loses a fraction of a grain.
    daily = rules.wild_daily_output * GRAINS
    return Resources.each(daily * now_ms // DAY_MS - daily * oasis.settled_ms // DAY_MS)
