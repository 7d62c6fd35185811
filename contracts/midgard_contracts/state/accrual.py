"""What grows with time alone, worked out when it is looked at rather than on a tick."""

from midgard_contracts.events.books import StockSettled
from midgard_contracts.ruleset.schema import ConquestRules, OasisRules, Ruleset
from midgard_contracts.state.entities import Oasis, Site, Village
from midgard_contracts.values import DAY_MS, GRAINS, MINUTE_MS, NOTHING, Resources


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
    return _empty_ms(village.settled_ms, village.stock.wheat, deficit)


def famine_due_ms(village: Village, rules: Ruleset, now_ms: int) -> int | None:
    """The famine clock keeps what it has counted, so a trickle of wheat only puts it off."""
    left_ms = rules.villages.famine_minutes * MINUTE_MS - village.starved_ms
    if left_ms <= 0:
        return now_ms
    empty_ms = granary_empty_ms(village)
    return None if empty_ms is None else empty_ms + left_ms


class Granary:
    """Follows a village's wheat from its last settlement, while the caller raises `upkeep`.

    Each step gives what `settlement` would. It is apart because it runs once for every unit.
    """

    def __init__(self, village: Village) -> None:
        self.at_ms, self.wheat, self.upkeep = (
            village.settled_ms,
            village.stock.wheat,
            village.upkeep,
        )
        self.eaten = self.starved_ms = 0
        self._production, self._limit = village.production.wheat, village.capacity.wheat * GRAINS

    def empty_ms(self) -> int | None:
        return _empty_ms(self.at_ms, self.wheat, self.upkeep - self._production)

    def run_until(self, at_ms: int) -> None:
        if (elapsed_ms := at_ms - self.at_ms) <= 0:
            return
        wheat, hunger = self.wheat + self._production * elapsed_ms, self.upkeep * elapsed_ms
        if hunger >= wheat:
            hunger = wheat
            if (empty_ms := self.empty_ms()) is not None:
                self.starved_ms += at_ms - empty_ms
        self.at_ms, self.wheat = at_ms, min(wheat - hunger, self._limit)
        self.eaten += hunger


def _empty_ms(at_ms: int, wheat: int, deficit: int) -> int | None:
    return at_ms - -wheat // deficit if deficit > 0 else None


def loyalty_at(oasis: Oasis, rules: OasisRules, now_ms: int) -> int:
    """In grains."""
    regained = rules.loyalty_per_hour * (now_ms - oasis.loyal_ms)
    return min(rules.loyalty * GRAINS, oasis.loyalty + regained)


def village_loyalty_at(village: Village, rules: ConquestRules, now_ms: int) -> int:
    """In grains."""
    full = rules.loyalty * GRAINS
    if village.loyalty is None:
        return full
    hourly = max(rules.least_regained, rules.regained_per_level * village.level(rules.building))
    return min(full, village.loyalty + hourly * (now_ms - village.loyal_ms))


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
