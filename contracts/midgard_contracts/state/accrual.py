"""What grows with time alone, worked out when it is looked at rather than on a tick."""

from midgard_contracts.events.books import StockSettled
from midgard_contracts.ruleset.schema import OasisRules
from midgard_contracts.state.entities import Oasis, Site, Village
from midgard_contracts.values import DAY_MS, GRAINS, NOTHING, Resources


def settlement(site: Site, rules: OasisRules, now_ms: int) -> StockSettled:
    """The event that brings a stock up to `now_ms`. Settling in steps gives the same stock."""
    if isinstance(site, Village):
        produced = site.production * (now_ms - site.settled_ms)
        hunger = site.upkeep * (now_ms - site.settled_ms)
        limit = site.capacity * GRAINS
    else:
        produced = NOTHING if site.village else _wild_output(site, rules, now_ms)
        hunger = 0
        limit = NOTHING if site.village else Resources.each(rules.wild_stock * GRAINS)
    gross = site.stock + produced
    eaten = min(hunger, gross.wheat)
    net = Resources(gross.wood, gross.clay, gross.iron, gross.wheat - eaten)
    fits = limit.covers(net)
    stock = net if fits else net.capped(limit)
    empty_ms = granary_empty_ms(site) if isinstance(site, Village) and not stock.wheat else None
    starved_ms = 0 if empty_ms is None else now_ms - empty_ms
    overflow = None if fits else net - stock
    return StockSettled(
        site.player, site.account, site.id, stock, produced, eaten, overflow, starved_ms
    )


def stock_at(site: Site, rules: OasisRules, now_ms: int) -> Resources:
    """The whole units that a player sees and may spend."""
    return settlement(site, rules, now_ms).stock // GRAINS


def granary_empty_ms(village: Village) -> int | None:
    """When the wheat runs out, or last stood at 0. None if the village feeds itself."""
    deficit = village.upkeep - village.production.wheat
    return village.settled_ms - -village.stock.wheat // deficit if deficit > 0 else None


def loyalty_at(oasis: Oasis, rules: OasisRules, now_ms: int) -> int:
    """In grains."""
    regained = rules.loyalty_per_hour * (now_ms - oasis.loyal_ms)
    return min(rules.loyalty * GRAINS, oasis.loyalty + regained)


def _wild_output(oasis: Oasis, rules: OasisRules, now_ms: int) -> Resources:
    # Counted from time 0, so that no settlement loses a fraction of a grain.
    daily = rules.wild_daily_output * GRAINS
    return Resources.each(daily * now_ms // DAY_MS - daily * oasis.settled_ms // DAY_MS)
