"""The tables of docs/rules.md. `python -m tests.rules_page` writes them anew from the rulesets."""

import re
from pathlib import Path

from midgard_contracts.ruleset.files import load_ruleset
from midgard_services.game.map.npcs import npc_plan

PAGE = Path(__file__).parent.parent / "docs" / "rules.md"
BLOCK = re.compile(r"(<!-- table (\w+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header, rows):
    titles = header.split(", ")
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines)


def cell(value):
    return f"{value:,}" if isinstance(value, int) else value


def listed(amounts, form="{1:,} {0}"):
    return ", ".join(form.format(*item) for item in amounts.items())


def zones(rules):
    rows = [
        (f"`{name}`", zone.up_to or "the edge", zone.oases, zone.npc_villages, zone.reserved)
        for name, zone in rules.map.zones.items()
    ]
    return table("zone, out to, oases, NPC villages, reserved cells", rows)


def purpose(rules, name):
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


def buildings(rules):
    rows = [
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


def levels(rules):
    def clock(seconds):
        return f"{seconds // 3_600}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    text = ""
    for name, building in rules.buildings.items():
        rows = [
            (level, *at.cost.amounts(), clock(at.seconds), at.population, at.effect or "")
            for level, at in building.levels.items()
        ]
        figures = table("level, wood, clay, iron, wheat, time, population, effect", rows)
        text += f"<details><summary><code>{name}</code></summary>\n\n{figures}\n</details>\n"
    return text


def units(rules):
    rows = [
        (
            *(f"`{kind}`", u.unit_class, u.attack, u.v_infantry, u.v_cavalry),
            *(u.speed, u.carry, u.upkeep, *u.cost.amounts(), u.minutes),
            f"{u.trained_at} {u.level}",
        )
        for kind, u in rules.units.items()
    ]
    strengths = "unit, class, attack, v infantry, v cavalry, speed, carry, upkeep"
    return table(f"{strengths}, wood, clay, iron, wheat, minutes, trained at", rows)


def npcs(rules):
    plans = [npc_plan(rules, tier) for tier in range(rules.npc.top_tier, 0, -1)]
    rows = [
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


def oases(rules):
    rows = [
        (
            f"`{name}`",
            listed(t.bonus_percent, "{1}% {0}"),
            t.count,
            listed(t.animals, "{1[0]}-{1[1]} {0}"),
        )
        for name, t in rules.oases.types.items()
    ]
    return table("type, bonus, on the map, animals", rows)


def animals(rules):
    rows = [(f"`{kind}`", a.v_infantry, a.v_cavalry) for kind, a in rules.animals.items()]
    return table("animal, v infantry, v cavalry", rows)


def with_fresh_tables(page):
    tables = {f.__name__: f for f in (zones, buildings, levels, units, npcs, oases, animals)}
    rulesets = {name: load_ruleset(name) for name in ("midgard", "classic")}
    return BLOCK.sub(lambda m: f"{m[1]}\n{tables[m[2]](rulesets[m[3]])}\n{m[4]}", page)


if __name__ == "__main__":
    PAGE.write_text(with_fresh_tables(PAGE.read_text("utf-8")), "utf-8")
