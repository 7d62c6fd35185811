"""What a winner carries off."""

from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.allowances import hidden_of_each
from midgard_contracts.state.entities import Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import MINUTE_MS, NOTHING, Mission, Resources, Units
from midgard_services.game.kernel.arithmetic import apportion
from midgard_services.game.kernel.books import stock_of
from midgard_services.game.movements.offers import goods_of


def exposure(world: World, site: Site) -> tuple[Site, Resources]:
    """The stock that a winner here takes from, and how much of it they can reach."""
    rules = world.rules
    if isinstance(site, Village):
        most = site.capacity * rules.combat.exposed_capacity_percent // 100
        return site, _findable(world, site).capped(most)
    if not site.village:
        return site, stock_of(world, site)
    holder = world.villages[site.village]
    last_ms = holder.oasis_looted_ms
    if last_ms is not None and world.now_ms - last_ms < rules.oases.held_loot_minutes * MINUTE_MS:
        return holder, NOTHING
    return holder, _findable(world, holder) * rules.oases.held_exposed_percent // 100


def carry_of(rules: Ruleset, units: Units) -> int:
    carry = 0
    for kind, count in units.items():
        carry += rules.units[kind].carry * count
    return carry


def most_loot(rules: Ruleset, mission: Mission, survivors: Units, morale: tuple[int, int]) -> int:
    return _carry_hundredths(rules, mission, survivors) * morale[0] // (100 * morale[1])


def load_of(
    rules: Ruleset, mission: Mission, survivors: Units, exposed: Resources, morale: tuple[int, int]
) -> Resources:
    if not exposed:
        return NOTHING
    hundredths = min(_carry_hundredths(rules, mission, survivors), exposed.total() * 100)
    load = hundredths * morale[0] // (100 * morale[1])
    return Resources(*apportion(load, exposed.amounts()))


def _carry_hundredths(rules: Ruleset, mission: Mission, survivors: Units) -> int:
    percent = rules.combat.raid_carry_percent if mission == "raid" else 100
    return carry_of(rules, survivors) * percent


def _findable(world: World, village: Village) -> Resources:
    goods, hidden = goods_of(world, village), hidden_of_each(world.rules, village)
    return goods.beyond(Resources.each(hidden)) if hidden else goods
