"""Conquest: catapults raze a colony's residence, and chieftains land a second behind them."""

from typing import Final

from midgard_contracts.commands.combat import Conquer, Scout, Siege
from midgard_contracts.ruleset.schema import ConquestRules
from midgard_contracts.values import DAY_MS, HOUR_MS, SECOND_MS, Units
from midgard_contracts.views import CellView
from midgard_services.game.combat.battle import engine_damage, fight
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.lab.bots.estimates import Estimate, estimate, odds_against
from midgard_services.lab.bots.restraint import SLACK_MS, is_mustering, may_strike, note_strike
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, in_class, in_role, share_of, strikers

_LONGEST_WAY_MS: Final = 12 * HOUR_MS
_ODDS: Final = 4
_ESCORT_PERCENT: Final = 25
_RETRY_MS: Final = 3 * DAY_MS


def conquer(steward: Steward) -> None:
    conquest, temperament = steward.rules.conquest, steward.temperament
    room = temperament.villages + temperament.conquests - len(steward.sight.villages)
    if not (conquest and temperament.conquests) or room <= 0 or is_mustering(steward):
        return
    # With luck fewer would do, but a conquest that falls short warns its victim.
    needed = round_up(conquest.loyalty, conquest.least_taken)
    if steward.is_seat and len(steward.sight.villages) >= temperament.villages:
        _train_chieftains(steward, needed)
    chieftains = in_role(steward.rules, steward.at_home, "chieftain")
    if heads(chieftains) >= needed and (prize := _prize(steward)):
        _approach(steward, conquest, prize, chieftains)


def _train_chieftains(steward: Steward, needed: int) -> None:
    kind, unit = next(each for each in steward.rules.units.items() if each[1].role == "chieftain")
    steward.goals.append((unit.trained_at, unit.level))
    missing = needed - steward.army[kind]
    if missing > 0 and steward.can_train(kind) and not steward.train(kind, missing):
        steward.set_aside(steward.price_of(kind))


def _prize(steward: Steward) -> CellView | None:
    """The nearest colony that it may strike and has not lately found too strong."""
    memory = steward.memory
    for cell in memory.villages_near(steward.village):
        is_spared = memory.spared_until_ms.get((cell.x, cell.y), 0) > steward.now_ms
        if memory.is_colony(cell) and not is_spared and may_strike(steward, cell):
            return cell
    return None


def _approach(steward: Steward, conquest: ConquestRules, cell: CellView, chieftains: Units) -> None:
    rules, memory, at = steward.rules, steward.memory, (cell.x, cell.y)
    found = estimate(rules, cell, memory.intel.get(at), steward.now_ms)
    if not (found.sure and found.levels):
        if ravens := in_class(rules, steward.at_home, "scout"):
            steward.commands.append(Scout(steward.village.id, *at, ravens))
            steward.take(ravens)
        return
    army = strikers(rules, steward.at_home)
    engines = in_class(rules, steward.at_home, "siege")
    if not in_role(rules, engines, "catapult") and found.levels.get(conquest.building):
        return
    memory.spared_until_ms[at] = steward.now_ms + _RETRY_MS
    if not found.levels.get(conquest.building):
        waves = [army | chieftains]
    else:
        escort = share_of(army, _ESCORT_PERCENT)
        rest = {kind: n - escort[kind] for kind, n in army.items() if n > escort[kind]}
        waves = [rest | engines, escort | chieftains]
    way_ms = max(steward.way_ms(*at, wave) for wave in waves)
    if way_ms <= _LONGEST_WAY_MS and _clears_the_way(steward, conquest, cell, found, waves[0]):
        _send(steward, conquest, cell, waves, steward.now_ms + SLACK_MS + way_ms)


def _clears_the_way(
    steward: Steward, conquest: ConquestRules, cell: CellView, found: Estimate, wave: Units
) -> bool:
    """Whether the first wave wins with ease, and leaves no residence standing."""
    rules, level = steward.rules, found.levels.get(conquest.building, 0)
    odds = odds_against(steward, cell, found)
    strengths = fight(rules, "siege", wave, [found.units], odds).strengths
    damage = engine_damage(rules, "siege", wave, strengths, found.wall, (conquest.building, level))
    is_razed = any(each.building == conquest.building and not each.level_after for each in damage)
    return strengths.attack >= _ODDS * strengths.defence and (is_razed or not level)


def _send(
    steward: Steward, conquest: ConquestRules, cell: CellView, waves: list[Units], arrives_ms: int
) -> None:
    home, at = steward.village.id, (cell.x, cell.y)
    *sieges, last = waves
    for wave in sieges:
        steward.commands.append(
            Siege(home, *at, wave, conquest.building, arrive_at_ms=arrives_ms, allow_fewer=True)
        )
    steward.commands.append(
        Conquer(home, *at, last, arrive_at_ms=arrives_ms + SECOND_MS, allow_fewer=True)
    )
    for wave in waves:
        leaves_ms = arrives_ms + SECOND_MS - steward.way_ms(*at, wave)
        steward.pledge(wave, leaves_ms)
        note_strike(steward, cell, leaves_ms)
