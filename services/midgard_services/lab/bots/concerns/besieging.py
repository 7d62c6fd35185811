"""Scouting and sieges: ravens look a rival over, and if the odds are good, catapults follow."""

from typing import Final

from midgard_contracts.commands.combat import Scout, Siege
from midgard_contracts.ruleset.schema import GREAT_HALL, WALL
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_contracts.views import CellView
from midgard_services.game.combat.battle import fight
from midgard_services.lab.bots.estimates import Estimate, estimate, odds_against
from midgard_services.lab.bots.restraint import is_mustering, may_strike, note_strike
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, in_class, in_role, strikers

_SCOUTS_EVERY_MS: Final = 3 * DAY_MS // 2
_SIEGE_EVERY_MS: Final = 3 * DAY_MS
_LONGEST_WAY_MS: Final = 14 * HOUR_MS
_RIVALS: Final = 4
_LEAST_CATAPULTS: Final = 4
_SIEGE_ODDS: Final = 4


def scout(steward: Steward) -> None:
    ravens = in_class(steward.rules, steward.at_home, "scout")
    if ravens and steward.about_every(_SCOUTS_EVERY_MS) and (rivals := _rivals(steward)):
        cell = steward.chance.pick(rivals)
        steward.commands.append(Scout(steward.village.id, cell.x, cell.y, ravens))
        steward.take(ravens)


def besiege(steward: Steward) -> None:
    rules, memory = steward.rules, steward.memory
    engines = in_class(rules, steward.at_home, "siege")
    catapults = in_role(rules, engines, "catapult")
    if heads(catapults) < _LEAST_CATAPULTS or steward.now_ms < memory.next_siege_ms:
        return
    if is_mustering(steward):
        return
    army = strikers(rules, steward.at_home) | engines
    for cell in _rivals(steward):
        found = estimate(rules, cell, memory.intel.get((cell.x, cell.y)), steward.now_ms)
        if not found.sure or steward.way_ms(cell.x, cell.y, army) > _LONGEST_WAY_MS:
            continue
        odds = odds_against(steward, cell, found)
        whole = fight(rules, "siege", army, [found.units], odds).strengths
        if whole.attack >= _SIEGE_ODDS * whole.defence:
            building = _aim(steward, found)
            steward.commands.append(Siege(steward.village.id, cell.x, cell.y, army, building))
            steward.take(army)
            note_strike(steward, cell, steward.now_ms)
            memory.next_siege_ms = steward.now_ms + _SIEGE_EVERY_MS
            return


def _aim(steward: Steward, found: Estimate) -> str:
    """Where damage lasts, the rams see to the wall, and catapults to where units are trained."""
    if not steward.rules.sieges:
        return WALL if found.wall else GREAT_HALL
    trainers = dict.fromkeys(unit.trained_at for unit in steward.rules.units.values())
    return steward.chance.pick(
        [each for each in trainers if found.levels.get(each)] or [GREAT_HALL]
    )


def _rivals(steward: Steward) -> list[CellView]:
    """The nearest villages that it may strike, enemies' first."""
    memory = steward.memory
    near = memory.villages_near(steward.village)
    cells = [cell for cell in near if cell.player_id and may_strike(steward, cell)]
    return sorted(cells, key=lambda cell: memory.stance(cell.player_id or 0) != "enemy")[:_RIVALS]
