"""Raiding: send parties where the loot is worth the dead, and the rules allow it."""

from typing import Final, NamedTuple

from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import DAY_MS, HOUR_MS, Mission, Resources, Units
from midgard_contracts.views import CellView
from midgard_services.game.combat.battle import fight
from midgard_services.game.combat.loot import carry_of, load_of
from midgard_services.lab.bots.estimates import estimate, odds_against
from midgard_services.lab.bots.restraint import may_strike, note_strike
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, share_of, strikers

_MOST_PARTIES: Final = 3
_MOST_TARGETS: Final = 6
_LEAST_PARTY: Final = 8
# How many times the expected defence a party should have, and with how many it may attack.
_WANTED_ODDS: Final = 8
_ATTACK_ODDS: Final = 5
# Where losses are in proportion, a larger party loses fewer units, and not just a smaller share.
_WANTED_ODDS_IN_PROPORTION: Final = 16
# A grown village whose stores are this full raids only now and then, for sport.
_SATED_PERCENT: Final = 70
_SPORT_MS: Final = DAY_MS
_SHUNNED_MS: Final = 20 * HOUR_MS


class Sortie(NamedTuple):
    hourly_gain: int
    cell: CellView
    mission: Mission
    party: Units


def raid(steward: Steward) -> None:
    army = strikers(steward.rules, steward.at_home)
    if heads(army) < _LEAST_PARTY or not wants_loot(steward):
        return
    sorties = []
    for cell in _targets(steward):
        if sortie := plan_sortie(steward, cell, army):
            sorties.append(sortie)
        else:
            steward.shun(cell, _SHUNNED_MS)
    sorties.sort(key=lambda sortie: -sortie.hourly_gain)
    for sortie in sorties[:_MOST_PARTIES]:
        if all(steward.at_home.get(kind, 0) >= n for kind, n in sortie.party.items()):
            _send(steward, sortie)


def wants_loot(steward: Steward) -> bool:
    village = steward.village
    full = 100 * village.stock.total() > _SATED_PERCENT * village.capacity.total()
    is_sated = full and steward.field_level() >= steward.temperament.settles_at
    return not is_sated or steward.about_every(_SPORT_MS)


def _targets(steward: Steward) -> list[CellView]:
    village, shunned = steward.village, steward.memory.shunned_until_ms
    under_way = {(march.x, march.y) for march in village.marches if not march.returning}
    cells: list[CellView] = []
    for cell in steward.memory.villages_near(village):
        if (
            shunned.get((village.id, cell.x, cell.y), 0) <= steward.now_ms
            and (cell.x, cell.y) not in under_way
            and may_strike(steward, cell)
        ):
            cells.append(cell)
            if len(cells) == _MOST_TARGETS:
                break
    return cells


def plan_sortie(steward: Steward, cell: CellView, army: Units) -> Sortie | None:
    rules, temperament = steward.rules, steward.temperament
    way_ms = steward.way_ms(cell.x, cell.y, army)
    if way_ms > temperament.range_hours * HOUR_MS:
        return None
    intel = steward.memory.intel.get((cell.x, cell.y))
    found = estimate(rules, cell, intel, steward.now_ms + way_ms)
    odds = odds_against(steward, cell, found)
    whole = fight(rules, "raid", army, [found.units], odds).strengths
    if whole.attack <= whole.defence:
        return None
    # Of the army, the share that wins with ease and can carry the loot.
    wanted_odds = _WANTED_ODDS_IN_PROPORTION if rules.losses else _WANTED_ODDS
    percent = 1 + max(
        100 * wanted_odds * whole.defence // whole.attack,
        100 * found.loot // max(1, carry_of(rules, army)),
        100 * _LEAST_PARTY // heads(army),
    )
    party = share_of(army, percent)
    crushing = whole.attack >= _ATTACK_ODDS * whole.defence
    mission: Mission = "attack" if found.sure and crushing else "raid"
    outcome = fight(rules, mission, party, [found.units], odds)
    back = outcome.attacker_survivors
    load = load_of(rules, mission, back, Resources(found.loot), outcome.strengths.morale)
    gain = load.total() - _cost_of_dead(rules, party, back) * temperament.caution_percent // 100
    if cell.player_id:
        slain = _cost_of_dead(rules, found.units, outcome.defender_survivors[0])
        gain += slain * temperament.spite_percent // 100
    return Sortie(gain * HOUR_MS // (way_ms + HOUR_MS), cell, mission, party) if gain > 0 else None


def _cost_of_dead(rules: Ruleset, units: Units, survivors: Units) -> int:
    return sum(rules.units[k].cost.total() * (n - survivors.get(k, 0)) for k, n in units.items())


def _send(steward: Steward, sortie: Sortie) -> None:
    cell = sortie.cell
    command = Attack if sortie.mission == "attack" else Raid
    steward.commands.append(command(steward.village.id, cell.x, cell.y, sortie.party))
    steward.take(sortie.party)
    note_strike(steward, cell, steward.now_ms)
