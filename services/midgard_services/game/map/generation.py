"""The making of a world: its map is a function of its seed and ruleset."""

from typing import TypeVar

from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.events.world import OasisPlan, WorldCreated
from midgard_contracts.geometry import Grid
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import Resources
from midgard_services.game.kernel.dice import roll
from midgard_services.game.map.npcs import npc_plan, tier_at, yggdrasil_plan

T = TypeVar("T")


def generate(command: CreateWorld) -> WorldCreated:
    seed, rules = command.seed, command.ruleset
    grid = Grid(rules.map.radius)
    oases: list[int] = []
    npcs: list[int] = []
    reserved = {}
    for name, tiles in _tiles_by_zone(rules, grid).items():
        zone = rules.map.zones[name]
        sites = zone.oases + zone.npc_villages
        drawn = _draw(seed, f"map.{name}", tiles, sites + zone.reserved)
        oases += drawn[: zone.oases]
        npcs += drawn[zone.oases : sites]
        reserved[name] = tuple(drawn[sites:])
    types = [name for name, kind in rules.oases.types.items() for _ in range(kind.count)]
    typed = zip(sorted(oases), _draw(seed, "oasis_type", types, len(types)), strict=True)
    return WorldCreated(
        seed=seed,
        ruleset=rules,
        rules_revision=command.revision,
        clock=command.clock,
        speed_thousandths=command.speed_thousandths,
        oases=tuple(_oasis(seed, rules, tile, kind) for tile, kind in typed),
        oasis_stock=Resources.each(rules.oases.wild_stock),
        tiers=tuple(npc_plan(rules, tier) for tier in range(1, rules.npc.top_tier + 1)),
        npc_villages={tile: tier_at(rules, *grid.cell(tile)) for tile in sorted(npcs)},
        yggdrasil=yggdrasil_plan(rules),
        reserved=reserved,
        starts_us=command.starts_us,
        registration=None if command.registration == "open" else command.registration,
    )


def _tiles_by_zone(rules: Ruleset, grid: Grid) -> dict[str, list[int]]:
    zones: dict[str, list[int]] = {name: [] for name in rules.map.zones}
    for tile in range(1, grid.side**2 + 1):
        x, y = grid.cell(tile)
        if x or y:
            zones[rules.map.zone_at(x, y)].append(tile)
    return zones


def _draw(seed: str, purpose: str, items: list[T], count: int) -> list[T]:
    """The first `count` of a uniform shuffle."""
    pool = list(items)
    for index in range(count):
        pick = index + roll(seed, purpose, index, len(pool) - index)
        pool[index], pool[pick] = pool[pick], pool[index]
    return pool[:count]


def _oasis(seed: str, rules: Ruleset, tile: int, kind: str) -> OasisPlan:
    animals = {
        animal: least + roll(seed, f"animals.{animal}", tile, most - least + 1)
        for animal, (least, most) in rules.oases.types[kind].animals.items()
    }
    return OasisPlan(tile, kind, {animal: count for animal, count in animals.items() if count})
