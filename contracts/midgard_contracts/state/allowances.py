"""What a village's buildings allow it, as both the rules and the views count it."""

from midgard_contracts.ruleset.schema import MARKET, OasisRules, Ruleset
from midgard_contracts.state.entities import Village
from midgard_contracts.state.world import World


def merchants_of(rules: Ruleset, village: Village) -> int:
    return rules.buildings[MARKET].effect_at(village.level(MARKET))


def free_merchants(world: World, village: Village) -> int:
    """Those at home that no offer holds. A damaged market may have more out than it allows."""
    busy = sum([world.marches[march].merchants for march in village.marches])
    busy += sum([world.offers[offer].merchants for offer in village.offers])
    return max(0, merchants_of(world.rules, village) - busy)


def oasis_slots(rules: OasisRules, village: Village) -> int:
    level = village.level(rules.slot_building)
    return sum([level >= needed for needed in rules.slot_levels])


def hidden_of_each(rules: Ruleset, village: Village) -> int:
    """How much of each resource a looter cannot find."""
    return sum(
        building.effect_at(level)
        for kind, levels in village.buildings.items()
        if (building := rules.buildings[kind]).hides
        for level in levels
    )


def levels_ahead(rules: Ruleset, village: Village) -> list[int]:
    """The level at which each job in the queue will leave its building, from what stands now."""
    levels: dict[tuple[str, int], int] = {}
    ahead = []
    for job in village.jobs:
        place = job.building, job.index
        level = levels.get(place, village.level_of(*place)) + (-1 if job.demolition else 1)
        levels[place] = max(0, min(level, len(rules.buildings[job.building].levels)))
        ahead.append(levels[place])
    return ahead
