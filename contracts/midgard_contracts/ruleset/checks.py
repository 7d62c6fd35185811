"""What a ruleset must satisfy beyond its types, for a world under it to be playable."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from math import isqrt

from midgard_contracts.decoding import suggest
from midgard_contracts.ruleset.schema import GREAT_HALL, MARKET, WALL, Building, Ruleset
from midgard_contracts.values import RESOURCES


def find_faults(rules: Ruleset) -> list[str]:
    """Each fault names its key and its cause. Later checks rely on the earlier ones."""
    for check in (_levels, _names, _needs, _figures, _mechanics, _prices, _store_prices, _map):
        if faults := list(check(rules)):
            return faults
    return []


def _levels(rules: Ruleset) -> Iterator[str]:
    for name in (GREAT_HALL, WALL, MARKET):
        if name not in rules.buildings:
            yield f"`buildings.{name}` is missing: the rules need it."
    for name, building in rules.buildings.items():
        levels = sorted(building.levels)
        if not levels or levels != list(range(1, len(levels) + 1)):
            yield f"`buildings.{name}.levels` must count from 1 with no gap, not {levels}."


def _unknown(key: str, names: Iterable[str], known: Mapping[str, object]) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"`{key}` names `{name}`, which is not defined. {suggest(name, known)}"


def _level_references(rules: Ruleset) -> Iterator[tuple[str, str, int]]:
    for name, building in rules.buildings.items():
        yield f"buildings.{name}.start_level", name, building.start_level
        if building.stores:
            yield "npc.top_tier", name, rules.npc.top_tier
        for needed, level in building.needs.items():
            yield f"buildings.{name}.needs", needed, level
    for name, unit in rules.units.items():
        yield f"units.{name}", unit.trained_at, unit.level
    for needed, level in rules.settling.needs.items():
        yield "settling.needs", needed, level
    yield "oases.slot_building", rules.oases.slot_building, 0
    for level in rules.oases.slot_levels:
        yield "oases.slot_levels", rules.oases.slot_building, level
    if rules.conquest:
        yield "conquest.building", rules.conquest.building, 0
    yield "yggdrasil.wall", WALL, rules.yggdrasil.wall
    yield "npc.wall_below_tier", WALL, rules.npc.top_tier - rules.npc.wall_below_tier


def _names(rules: Ruleset) -> Iterator[str]:
    for key, name, level in _level_references(rules):
        yield from _unknown(key, [name], rules.buildings)
        if name in rules.buildings and level > (top := len(rules.buildings[name].levels)):
            yield f"`{key}` asks for `{name}` at level {level}, but its top level is {top}."
    yield from _unknown("npc.units_per_tier_squared", rules.npc.units_per_tier_squared, rules.units)
    yield from _unknown("yggdrasil.units", rules.yggdrasil.units, rules.units)
    yield from _unknown("map.spawn_zones", rules.map.spawn_zones, rules.map.zones)
    for name, oasis in rules.oases.types.items():
        yield from _unknown(f"oases.types.{name}.animals", oasis.animals, rules.animals)
    for name in rules.animals:
        if name in rules.units:
            yield f"`animals.{name}` has the name of a unit. Rename one of them."


def _needs(rules: Ruleset) -> Iterator[str]:
    graph = {name: list(building.needs) for name, building in rules.buildings.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield f"`buildings.{cycle[0]}.needs` starts a cycle: {' needs '.join(cycle)}."


def _figures(rules: Ruleset) -> Iterator[str]:
    for key in ("name_length", "tag_length") if rules.alliances else ():
        least, most = getattr(rules.alliances, key)
        if least > most:
            yield f"`alliances.{key}` has its least above its most."
    if rules.villages.build_time_cut_percent * len(rules.buildings[GREAT_HALL].levels) >= 100:
        yield "`villages.build_time_cut_percent` leaves no time at the great hall's top level."
    for name, building in rules.buildings.items():
        if building.training_time_cut_percent * len(building.levels) >= 100:
            yield f"`buildings.{name}.training_time_cut_percent` leaves no time at the top level."
        if building.training_cost_cut_percent * (len(building.levels) - 1) > 100:
            yield f"`buildings.{name}.training_cost_cut_percent` passes 100% at the top level."
    for name, oasis in rules.oases.types.items():
        for animal, (least, most) in oasis.animals.items():
            if least > most:
                yield f"`oases.types.{name}.animals.{animal}` has its least above its most."
    if rules.oases.needs_hero and all(unit.role != "hero" for unit in rules.units.values()):
        yield '`oases.needs_hero` is true, but no unit has `role = "hero"`.'


def _mechanics(rules: Ruleset) -> Iterator[str]:
    if conquest := rules.conquest:
        if conquest.least_taken > conquest.most_taken:
            yield "`conquest.least_taken` is above `conquest.most_taken`."
        if conquest.loyalty_after > conquest.loyalty:
            yield "`conquest.loyalty_after` is above `conquest.loyalty`."
        if all(unit.role != "chieftain" for unit in rules.units.values()):
            yield '`conquest` is on, but no unit has `role = "chieftain"`.'
    if rules.vacation and rules.vacation.least_days > rules.vacation.days_per_round:
        yield "`vacation.least_days` is above `vacation.days_per_round`."


def _prices(rules: Ruleset) -> Iterator[str]:
    prices = {f"units.{name}": unit.cost for name, unit in rules.units.items()}
    for name, building in rules.buildings.items():
        prices |= {f"buildings.{name}.levels.{n}": at.cost for n, at in building.levels.items()}
    for resource in RESOURCES:
        most = rules.villages.bare_capacity
        if stores := [store for store in rules.buildings.values() if resource in store.stores]:
            most = sum(map(_fullest, stores))
        for key, price in prices.items():
            if (amount := getattr(price, resource)) > most:
                yield f"`{key}.{resource}` is {amount}, but no storage can hold more than {most}."


def _store_prices(rules: Ruleset) -> Iterator[str]:
    """A store's next level is paid from what its lower levels, and other kinds of store, hold."""
    for resource in RESOURCES:
        stores = {name: each for name, each in rules.buildings.items() if resource in each.stores}
        for name, store in stores.items():
            others = sum(_fullest(other) for other in stores.values() if other is not store)
            for level in range(store.start_level + 1, len(store.levels) + 1):
                below = store.copies * max(map(store.effect_at, range(level)))
                most = max(others + below, rules.villages.bare_capacity)
                if (amount := getattr(store.levels[level], resource)) > most:
                    yield (
                        f"`buildings.{name}.levels.{level}.{resource}` is {amount}, but no storage"
                        f" can hold more than {most} before that level is built."
                    )


def _fullest(store: Building) -> int:
    return store.copies * max(level.effect for level in store.levels.values())


def _map(rules: Ruleset) -> Iterator[str]:
    zones = rules.map.zones
    limits = [zone.up_to for zone in zones.values()]
    inner = [limit for limit in limits[:-1] if limit is not None]
    if limits[-1:] != [None] or limits[:-1] != sorted(set(inner)):
        yield "`map.zones` must run outwards: a larger `up_to` for each, and none for the last."
        return
    placed = sum(zone.oases for zone in zones.values())
    typed = sum(oasis.count for oasis in rules.oases.types.values())
    if placed != typed:
        yield f"`oases.types` counts {typed} oases, but `map.zones` places {placed}."
    counted = 1  # the middle cell is Yggdrasil's
    for name, zone in zones.items():
        cells = _cells_within(zone.up_to, rules.map.radius) - counted
        counted += cells
        if (wanted := zone.oases + zone.npc_villages + zone.reserved) > cells:
            yield f"`map.zones.{name}` places {wanted} things, but has {cells} cells."


def _cells_within(distance: int | None, radius: int) -> int:
    """How many of the map's cells are at most this far from its middle. None is any distance."""
    if distance is None:
        return (2 * radius + 1) ** 2
    reach = min(distance, radius)
    return sum(2 * min(isqrt(distance**2 - x * x), radius) + 1 for x in range(-reach, reach + 1))
