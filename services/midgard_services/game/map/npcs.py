"""NPC villages and Yggdrasil's guard."""

from math import isqrt

from midgard_contracts.events.world import NpcPlan
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import NOTHING, RESOURCES, Resources


def tier_at(rules: Ruleset, x: int, y: int) -> int:
    return max(1, rules.npc.top_tier - isqrt(x * x + y * y) // rules.npc.fields_per_tier)


def npc_plan(rules: Ruleset, tier: int) -> NpcPlan:
    capacity = [
        max(
            (store.effect_at(tier) for store in rules.buildings.values() if each in store.stores),
            default=rules.villages.bare_capacity,
        )
        for each in RESOURCES
    ]
    return NpcPlan(
        tier=tier,
        units={kind: n * tier * tier for kind, n in rules.npc.units_per_tier_squared.items()},
        wall=max(0, tier - rules.npc.wall_below_tier),
        production=Resources.each(rules.npc.production_per_tier * tier),
        capacity=Resources(*capacity),
    )


def yggdrasil_plan(rules: Ruleset) -> NpcPlan:
    return NpcPlan(0, dict(rules.yggdrasil.units), rules.yggdrasil.wall, NOTHING, NOTHING)
