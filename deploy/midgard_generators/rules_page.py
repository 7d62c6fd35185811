"""The tables of docs/rules.md, made from the rulesets. The prose around them is written by hand.

Each table stands between `<!-- table NAME RULESET -->` and `<!-- end -->`.
"""

import re
from collections.abc import Mapping
from typing import Any, Final

from msgspec.structs import replace

from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.ruleset.schema import Ruleset
from midgard_generators.markdown import Row, table
from midgard_generators.paths import ROOT
from midgard_services.game.map.npcs import npc_plan

FILE: Final = "docs/rules.md"
_BLOCK: Final = re.compile(r"(<!-- table (\w+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def text() -> str:
    page = (ROOT / FILE).read_text("utf-8")
    makers = zones, buildings, levels, units, npcs, oases, animals, added_levels, added_units
    tables = {f.__name__: f for f in makers}
    rulesets = {name: load_ruleset(name) for name in {block[3] for block in _BLOCK.finditer(page)}}
    fresh, count = _BLOCK.subn(lambda m: f"{m[1]}\n{tables[m[2]](rulesets[m[3]])}\n{m[4]}", page)
    if count != page.count("<!-- table"):
        raise ValueError(f"In {FILE}, a table lacks its name, its ruleset or its `<!-- end -->`.")
    return fresh


def listed(amounts: Mapping[Any, object], form: str = "{1:,} {0}") -> str:
    return ", ".join(form.format(*item) for item in amounts.items())


def zones(rules: Ruleset) -> str:
    rows: list[Row] = [
        (f"`{name}`", zone.up_to or "the edge", zone.oases, zone.npc_villages, zone.reserved)
        for name, zone in rules.map.zones.items()
    ]
    return table("zone, out to, oases, NPC villages, reserved cells", rows)


def purpose(rules: Ruleset, name: str) -> str:
    building = rules.buildings[name]
    trained = [kind for kind, unit in rules.units.items() if unit.trained_at == name]
    if building.produces:
        return f"{building.produces} an hour"
    if building.refines:
        return f"% more {building.refines}"
    if building.stores:
        return f"room for {', '.join(building.stores)}"
    if trained:
        return f"trains {', '.join(trained)}"
    return {"great_hall": "builds faster", "wall": "defence", "market": "merchants"}[name]


def buildings(rules: Ruleset) -> str:
    rows: list[Row] = [
        (
            f"`{name}`",
            each.copies,
            len(each.levels),
            listed(each.needs, "{} {}"),
            purpose(rules, name),
        )
        for name, each in rules.buildings.items()
    ]
    return table("building, copies, top level, needs, effect", rows)


def levels(rules: Ruleset) -> str:
    def clock(seconds: int) -> str:
        return f"{seconds // 3_600}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    page = ""
    for name, building in rules.buildings.items():
        rows: list[Row] = [
            (level, *at.cost.amounts(), clock(at.seconds), at.population, at.effect or "")
            for level, at in building.levels.items()
        ]
        figures = table("level, wood, clay, iron, wheat, time, population, effect", rows)
        page += f"<details><summary><code>{name}</code></summary>\n\n{figures}\n</details>\n"
    return page


def units(rules: Ruleset) -> str:
    rows: list[Row] = [
        (
            *(f"`{kind}`", u.unit_class, u.attack, u.v_infantry, u.v_cavalry),
            *(u.speed, u.carry, u.upkeep, *u.cost.amounts(), u.minutes),
            f"{u.trained_at} {u.level}",
        )
        for kind, u in rules.units.items()
    ]
    strengths = "unit, class, attack, v infantry, v cavalry, speed, carry, upkeep"
    return table(f"{strengths}, wood, clay, iron, wheat, minutes, trained at", rows)


def added_levels(rules: Ruleset) -> str:
    """Of the buildings that the default ruleset lacks."""
    usual = load_ruleset("midgard").buildings
    added = {name: each for name, each in rules.buildings.items() if name not in usual}
    return levels(replace(rules, buildings=added))


def added_units(rules: Ruleset) -> str:
    """Of the units that the default ruleset lacks."""
    usual = load_ruleset("midgard").units
    return units(replace(rules, units={k: u for k, u in rules.units.items() if k not in usual}))


def npcs(rules: Ruleset) -> str:
    plans = [npc_plan(rules, tier) for tier in range(rules.npc.top_tier, 0, -1)]
    rows: list[Row] = [
        (
            p.tier,
            ring * rules.npc.fields_per_tier,
            listed(p.units),
            p.wall,
            p.production.wood,
            p.capacity.wood,
        )
        for ring, p in enumerate(plans)
    ]
    return table("tier, from distance, guard, wall, each resource an hour, capacity", rows)


def oases(rules: Ruleset) -> str:
    rows: list[Row] = [
        (
            f"`{name}`",
            listed(t.bonus_percent, "{1}% {0}"),
            t.count,
            listed(t.animals, "{1[0]}-{1[1]} {0}"),
        )
        for name, t in rules.oases.types.items()
    ]
    return table("type, bonus, on the map, animals", rows)


def animals(rules: Ruleset) -> str:
    rows: list[Row] = [
        (f"`{kind}`", a.v_infantry, a.v_cavalry) for kind, a in rules.animals.items()
    ]
    return table("animal, v infantry, v cavalry", rows)
