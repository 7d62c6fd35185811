"""What a hold's figures must satisfy beyond their types, for the game to be playable."""

from collections.abc import Iterator, Mapping

from midgard_contracts.decoding import suggest
from midgard_contracts.holds.rules import CASTLE, ROAD, HoldRules
from midgard_contracts.ruleset.schema import Ruleset


def find_hold_faults(rules: Ruleset) -> list[str]:
    """Each fault names its key and its cause."""
    holds = rules.holds
    if holds is None:
        return []
    return [
        *_needs(rules, holds.founding_needs),
        *_land(holds),
        *_buildings(holds),
        *_people(holds),
    ]


def _needs(rules: Ruleset, needs: Mapping[str, int]) -> Iterator[str]:
    for name, level in needs.items():
        if name not in rules.buildings:
            hint = suggest(name, rules.buildings)
            yield f"`holds.founding_needs` names `{name}`, which is not defined. {hint}"
        elif level > (top := len(rules.buildings[name].levels)):
            yield f"`holds.founding_needs.{name}` is above its top level, {top}."


def _land(rules: HoldRules) -> Iterator[str]:
    land, castle = rules.land, rules.castle
    if not land.road_cost < land.open_cost <= min(land.forest_cost, land.marsh_cost):
        yield "`holds.land.open_cost` must be above `road_cost`, and no other cost below it."
    furthest = land.size // 2 - 3
    if not castle.radius < castle.sight < furthest:
        yield f"`holds.castle.sight` must be above its `radius`, and below {furthest}."
    for index, stronghold in enumerate(rules.strongholds):
        if not castle.sight < stronghold.distance <= furthest:
            yield (
                f"`holds.strongholds[{index}].distance` must be from {castle.sight + 1} to "
                f"{furthest}: out of the castle's sight, and on the land."
            )
    yield from _span("land.chest_gold", land.chest_gold)


def _buildings(rules: HoldRules) -> Iterator[str]:
    if CASTLE in rules.buildings:
        yield f"`holds.buildings.{CASTLE}` cannot be built. Its figures are in `holds.castle`."
    if ROAD in rules.buildings and rules.buildings[ROAD].radius:
        yield f"`holds.buildings.{ROAD}.radius` must be 0: a road is one tile."
    for name, building in rules.buildings.items():
        key, levels = f"holds.buildings.{name}", len(building.upgrades) + 1
        if building.recruits is not None and building.recruits not in rules.classes:
            hint = suggest(building.recruits, rules.classes)
            yield f"`{key}.recruits` names `{building.recruits}`, which is not defined. {hint}"
        for effect in ("pays", "lodges", "shoots"):
            if len(getattr(building, effect)) not in (0, levels):
                yield f"`{key}.{effect}` needs a figure for each of its {levels} levels."
    top = max((len(b.upgrades) + 1 for b in rules.buildings.values() if b.teaches), default=0)
    for name, skill in rules.skills.items():
        if skill.level > top:
            yield f"`holds.skills.{name}.level` is {skill.level}, but none teaches above {top}."


def _people(rules: HoldRules) -> Iterator[str]:
    for name, kind in rules.classes.items():
        for span in ("hp", "greed", "glory", "safety", "curiosity"):
            yield from _span(f"classes.{name}.{span}", getattr(kind, span))
        if not kind.repairs and not (kind.damage and kind.range):
            yield f"`holds.classes.{name}` needs `damage` and `range`, or else `repairs`."
    if not any(enemy.from_wave == 1 for enemy in rules.enemies.values()):
        yield "`holds.enemies` needs a kind with `from_wave = 1`, to make up the first wave."
    if sum(enemy.roaming for enemy in rules.enemies.values()) > rules.foes.max_enemies:
        yield "`holds.foes.max_enemies` is less than the enemies that are `roaming` at the start."


def _span(key: str, span: tuple[int, int]) -> Iterator[str]:
    if span[0] > span[1]:
        yield f"`holds.{key}` must give the least first, not {list(span)}."
