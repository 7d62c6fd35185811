"""Building: wheat if it is short, then stores, milestones, and the field that pays back first."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from midgard_contracts.values import RESOURCES, Resource, Resources
from midgard_services.lab.bots.steward import Steward

# How much of each resource a village spends, against the others.
_APPETITE: Final = Resources(wood=28, clay=30, iron=24, wheat=16)
_STORED_HOURS: Final = 9
_STOCK_LASTS_HOURS: Final = 12
_LEAST_SPARE_WHEAT_PERCENT: Final = 15


def build(steward: Steward) -> None:
    if steward.free_jobs <= 0:
        return
    fields = _by_payback(steward)
    if steward.spare_wheat * 100 < steward.village.production.wheat * _LEAST_SPARE_WHEAT_PERCENT:
        farms = [kind for kind in fields if steward.rules.buildings[kind].produces == "wheat"]
        _build_or_save(steward, farms[:1])
    milestones = list(islice(_milestones(steward), 1))
    _build_or_save(steward, _stores_wanted(steward, milestones + fields[:1]))
    while milestones and steward.upgrade(milestones[0]):
        milestones = list(islice(_milestones(steward), 1))
    _build_or_save(steward, milestones)
    # Settling for the second best keeps the queue busy; any worse only delays the best.
    while any(steward.upgrade(kind) for kind in fields[:2]) and steward.free_jobs:
        fields = _by_payback(steward)


def _build_or_save(steward: Steward, buildings: list[str]) -> None:
    for building in buildings:
        cost = steward.next_cost(building)
        if cost and not steward.upgrade(building) and steward.village.capacity.covers(cost):
            steward.set_aside(cost)


def _milestones(steward: Steward) -> Iterator[str]:
    reached = steward.field_level()
    goals = [(kind, n) for fields, kind, n in steward.temperament.milestones if fields <= reached]
    if steward.memory.is_frugal:
        goals = [(kind, n) for kind, n in goals if kind not in steward.idle_buildings()]
    for building, level in goals + steward.goals:
        if min(steward.levels.get(building, (level,))) < level and steward.next_cost(building):
            yield building


def _stores_wanted(steward: Steward, planned: list[str]) -> list[str]:
    """Those that a night's output would fill, or that cannot hold the price of what is planned."""
    village = steward.village
    income = village.production - Resources(wheat=village.upkeep)
    needs = [income * _STORED_HOURS, *filter(None, map(steward.next_cost, planned))]
    short = [
        resource
        for place, resource in enumerate(RESOURCES)
        if max(need.amounts()[place] for need in needs) > village.capacity.amounts()[place]
    ]
    return [
        kind
        for kind, building in steward.rules.buildings.items()
        if any(resource in short for resource in building.stores)
        and steward.levels[kind] == village.buildings[kind]
    ]


def _by_payback(steward: Steward) -> list[str]:
    """Fields and refineries, best first. Output counts for more where it is scarce."""
    output: dict[Resource, int] = {}
    ranked = []
    for kind, building in steward.rules.buildings.items():
        resource = building.produces or building.refines
        if resource is None or not (cost := steward.next_cost(kind)):
            continue
        output = output or _planned_output(steward)
        level = min(steward.levels[kind])
        gain = building.effect_at(level + 1) - building.effect_at(level)
        if building.refines:
            gain = gain * output[resource] // 100
        eaten = steward.village.upkeep if resource == "wheat" else 0
        supply = output[resource] - eaten + getattr(steward.stock, resource) // _STOCK_LASTS_HOURS
        if gain > 0:
            worth = gain * getattr(_APPETITE, resource)
            ranked.append((1_000 * cost.total() * max(1, supply) // worth, kind))
    return [kind for _, kind in sorted(ranked)]


def _planned_output(steward: Steward) -> dict[Resource, int]:
    output = dict.fromkeys(RESOURCES, 0)
    for kind, building in steward.rules.buildings.items():
        if building.produces:
            output[building.produces] += sum(map(building.effect_at, steward.levels[kind]))
    return output
