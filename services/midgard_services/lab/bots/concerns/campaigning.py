"""Campaigns: a jarl plans waves against an enemy or Yggdrasil, and members time their marches."""

from collections import Counter
from collections.abc import Iterable
from typing import Final, NamedTuple

from msgspec.structs import replace

from midgard_contracts.alliance_views import PlanView, SharedVillageView
from midgard_contracts.commands.alliances import Contingent, PlanAttack
from midgard_contracts.commands.combat import Attack, Siege
from midgard_contracts.events.combat import Odds
from midgard_contracts.geometry import distance_squared
from midgard_contracts.ruleset.schema import GREAT_HALL, Ruleset
from midgard_contracts.values import DAY_MS, HOUR_MS, Units
from midgard_services.game.combat.battle import fight
from midgard_services.game.movements.travel import speed_of, travel_ms
from midgard_services.lab.bots.estimates import estimate, odds_against
from midgard_services.lab.bots.restraint import (
    SLACK_MS,
    YGGDRASIL,
    is_fair_game,
    is_mustering,
    may_take_yggdrasil,
)
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, in_class, in_role, share_of, strikers
from midgard_services.lab.bots.turn import Turn

_WAR_PLANS_EVERY_MS: Final = 3 * DAY_MS
# Time for every member to look in before the first must leave.
_NOTICE_MS: Final = (14 * HOUR_MS, 20 * HOUR_MS)
_LONGEST_WAR_WAY_MS: Final = 14 * HOUR_MS
_LEAST_WAVE: Final = 50
_WAR_ODDS: Final = 3
_GUARD_MARGIN_PERCENT: Final = 115
# Ravens cannot scout Yggdrasil, so a holder's garrison is guessed at this share of the guard.
_GARRISON_PERCENT: Final = 50
# After this long, an alliance that cannot win marches on Yggdrasil all the same, to wear it down.
_PATIENCE_MS: Final = 6 * DAY_MS
# Without `allow_fewer`, a timed march fails if a single one of its units has died meanwhile.
_PLEDGED_PERCENT: Final = 97
_HUNGRY_PLEDGED_PERCENT: Final = 80


class Wave(NamedTuple):
    way_ms: int
    village: int
    units: Units


def plan_attacks(turn: Turn) -> None:
    membership, own = turn.sight.membership, turn.sight.fellowship
    if not own or own.plans or not membership or membership.role != "jarl":
        return
    villages = [village for member in own.members for village in member.villages]
    if _open_ms(turn) >= 0:
        _plan_yggdrasil(turn, villages)
    elif not is_mustering(turn) and turn.about_every(_WAR_PLANS_EVERY_MS):
        _plan_war(turn, villages)


def follow_plans(steward: Steward) -> None:
    if own := steward.sight.fellowship:
        for plan in own.plans:
            joined = (plan.id, steward.village.id) in steward.memory.plans_joined
            if not joined and any(each.village_id == steward.village.id for each in plan.marches):
                _join(steward, plan)
    elif _open_ms(steward) >= 0 and may_take_yggdrasil(steward):
        army = _host(steward.rules, steward.at_home, YGGDRASIL)
        if army and _fell_yggdrasil(steward, [army]):
            steward.commands.append(Attack(steward.village.id, *YGGDRASIL, army))
            steward.take(army)


def _open_ms(turn: Turn) -> int:
    """For how long Yggdrasil has been open."""
    return turn.now_ms - turn.rules.yggdrasil.opens_on_day * DAY_MS


def _plan_yggdrasil(turn: Turn, villages: list[SharedVillageView]) -> None:
    if not may_take_yggdrasil(turn):
        return
    waves, holder = _waves(turn.rules, villages, *YGGDRASIL), turn.sight.holder
    if holder:
        left_ms = holder.wins_at_ms - turn.now_ms - _NOTICE_MS[1]
        waves = [wave for wave in waves if wave.way_ms < left_ms]
    is_impatient = not holder and _open_ms(turn) > _PATIENCE_MS
    if is_impatient or _fell_yggdrasil(turn, [wave.units for wave in waves]):
        _plan(turn, waves, *YGGDRASIL)


def _plan_war(turn: Turn, villages: list[SharedVillageView]) -> None:
    rules, memory = turn.rules, turn.memory
    for cell in memory.villages_near(turn.sight.villages[0]):
        owner = cell.player_id or 0
        if memory.stance(owner) != "enemy" or not is_fair_game(turn, owner):
            continue
        waves = _waves(rules, villages, cell.x, cell.y)
        waves = [wave for wave in waves if wave.way_ms <= _LONGEST_WAR_WAY_MS]
        army: Counter[str] = Counter()
        for wave in waves:
            army.update(wave.units)
        found = estimate(rules, cell, memory.intel.get((cell.x, cell.y)), turn.now_ms)
        whole = fight(rules, "attack", army, [found.units], odds_against(turn, cell, found))
        if whole.strengths.attack > _WAR_ODDS * whole.strengths.defence:
            _plan(turn, waves, cell.x, cell.y)
            return


def _host(rules: Ruleset, units: Units, target: tuple[int, int]) -> Units:
    """Catapults would only slow the march on Yggdrasil, which cannot be besieged."""
    army = strikers(rules, units)
    if heads(army) < _LEAST_WAVE:
        return {}
    engines = in_class(rules, units, "siege")
    return army | (in_role(rules, engines, "ram") if target == YGGDRASIL else engines)


def _waves(rules: Ruleset, villages: list[SharedVillageView], x: int, y: int) -> list[Wave]:
    """In the order in which they would land: the first to leave comes first."""
    waves = [
        Wave(travel_ms(distance_squared(own.x, own.y, x, y), speed_of(rules, army)), own.id, army)
        for own in villages
        if (army := _host(rules, own.units, (x, y)))
    ]
    return sorted(waves, key=lambda wave: -wave.way_ms)


def _fell_yggdrasil(turn: Turn, armies: Iterable[Units]) -> bool:
    rules = turn.rules
    percent = _GARRISON_PERCENT if turn.sight.holder else _GUARD_MARGIN_PERCENT
    guard = {kind: n * percent // 100 for kind, n in rules.yggdrasil.units.items()}
    for army in armies:
        outcome = fight(rules, "attack", army, [guard], Odds(rules.yggdrasil.wall))
        if outcome.attacker_survivors:
            return True
        guard = outcome.defender_survivors[0]
    return False


def _plan(turn: Turn, waves: list[Wave], x: int, y: int) -> None:
    if waves and turn.rules.alliances:
        arrives_ms = turn.now_ms + turn.chance.between(*_NOTICE_MS) + waves[0].way_ms
        waves = waves[: turn.rules.alliances.marches_per_plan]
        members = tuple(Contingent(wave.village, wave.units) for wave in waves)
        turn.commands.append(PlanAttack(x, y, arrives_ms, members))


def _join(steward: Steward, plan: PlanView) -> None:
    village, rules, target = steward.village, steward.rules, (plan.x, plan.y)
    percent = _PLEDGED_PERCENT if steward.spare_wheat >= 0 else _HUNGRY_PLEDGED_PERCENT
    at_hand = _host(rules, steward.at_home, target)
    army = at_hand if steward.is_seasoned else share_of(at_hand, percent)
    if not army or (target == YGGDRASIL and not may_take_yggdrasil(steward)):
        return
    leaves_ms = plan.arrives_ms - steward.way_ms(*target, army)
    if leaves_ms < steward.now_ms + SLACK_MS:
        return
    steward.memory.plans_joined.add((plan.id, village.id))
    steward.pledge(at_hand, leaves_ms)
    march: Siege | Attack = (
        Siege(village.id, *target, army, GREAT_HALL)
        if in_role(rules, army, "catapult")
        else Attack(village.id, *target, army)
    )
    timed = replace(march, arrive_at_ms=plan.arrives_ms, allow_fewer=steward.is_seasoned)
    steward.commands.append(timed)
