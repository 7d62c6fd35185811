"""What a bot expects to find at a cell, from the map, the rules and its reports."""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from midgard_contracts.events.combat import Odds
from midgard_contracts.ruleset.schema import WALL, Ruleset
from midgard_contracts.values import DAY_MS, HOUR_MS, RESOURCES, Units
from midgard_contracts.views import CellView
from midgard_services.game.map.npcs import npc_plan, tier_at
from midgard_services.lab.bots.memory import Intel
from midgard_services.lab.bots.turn import Turn

_LOOT_PER_HEAD: Final = 50
_HEADS_PER_GUARD: Final = 8
_HEADS_PER_WALL_LEVEL: Final = 30
_NEWS_FOR_MS: Final = 16 * HOUR_MS


class Estimate(Struct, frozen=True):
    """It is `sure` if an army may be staked on it."""

    units: Units
    wall: int
    loot: int
    sure: bool
    levels: Mapping[str, int] = {}


def estimate(rules: Ruleset, cell: CellView, intel: Intel | None, at_ms: int) -> Estimate:
    if cell.kind == "oasis":
        return _of_oasis(cell, intel)
    return (_of_player if cell.player_id else _of_npc)(rules, cell, intel, at_ms)


def odds_against(turn: Turn, cell: CellView, found: Estimate) -> Odds:
    return Odds(found.wall, turn.me.population, turn.memory.populations.get(cell.player_id or 0))


def _of_oasis(cell: CellView, intel: Intel | None) -> Estimate:
    if not cell.player_id:
        return Estimate(cell.animals or {}, wall=0, loot=0, sure=True)
    return Estimate(intel.units if intel else {}, wall=0, loot=0, sure=False)


def _of_npc(rules: Ruleset, cell: CellView, intel: Intel | None, at_ms: int) -> Estimate:
    plan = npc_plan(rules, tier_at(rules, cell.x, cell.y))
    loot = plan.capacity.total() * rules.combat.exposed_capacity_percent // 100
    if intel is None:
        return Estimate(plan.units, plan.wall, loot, sure=True)
    dawns = at_ms // DAY_MS - intel.at_ms // DAY_MS
    units = {
        kind: min(
            full, intel.units.get(kind, 0) + dawns * -(-full * rules.npc.regrowth_percent // 100)
        )
        for kind, full in plan.units.items()
    }
    grown = plan.production.total() * (at_ms - intel.at_ms) // HOUR_MS
    return Estimate(units, plan.wall, min(loot, grown) if intel.picked_clean else loot, sure=True)


def _of_player(rules: Ruleset, cell: CellView, intel: Intel | None, at_ms: int) -> Estimate:
    heads = cell.population or 0
    loot = heads * _LOOT_PER_HEAD
    plain = [kind for kind, unit in rules.units.items() if unit.role is None]
    guard = max(plain, key=lambda kind: rules.units[kind].v_infantry)
    guards = heads // _HEADS_PER_GUARD
    if intel is None:
        wall = min(heads // _HEADS_PER_WALL_LEVEL, len(rules.buildings[WALL].levels))
        return Estimate({guard: guards}, wall, loot, sure=False)
    age_ms = at_ms - intel.at_ms
    trained = min(guards, guards * age_ms // DAY_MS)
    units = intel.units | {guard: intel.units.get(guard, 0) + trained}
    if intel.picked_clean:
        loot = min(loot, loot * age_ms // DAY_MS)
    cellars = [(rules.buildings[kind], level) for kind, level in intel.levels.items()]
    hidden = sum(building.effect_at(level) for building, level in cellars if building.hides)
    loot = max(0, loot - len(RESOURCES) * hidden)
    return Estimate(units, intel.wall, loot, age_ms < _NEWS_FOR_MS, intel.levels)
