"""Raiding: send parties where the loot is worth the dead, and the rules allow it."""

from typing import Final, NamedTuple

from midgard_contracts.commands.combat import Attack, Raid
from midgard_contracts.events.combat import Odds
from midgard_contracts.geometry import distance_squared
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import HOUR_MS, MINUTE_MS, Mission, Resources, Units
from midgard_contracts.views import CellView
from midgard_services.bots.estimates import estimate
from midgard_services.bots.steward import Steward
from midgard_services.combat.battle import fight
from midgard_services.combat.loot import carry_of, load_of
from midgard_services.movements.travel import speed_of, travel_ms

_MOST_PARTIES: Final = 4
_MOST_TARGETS: Final = 16
_LEAST_PARTY: Final = 8
# How many times the expected defence a party should have, and with how many it may attack.
_WANTED_ODDS: Final = 8
_ATTACK_ODDS: Final = 5
# A command leaves a little after it is planned, so waiting times are counted with this to spare.
_SLACK_MS: Final = 15 * MINUTE_MS


class Sortie(NamedTuple):
    hourly_gain: int
    cell: CellView
    mission: Mission
    party: Units


def raid(steward: Steward) -> None:
    if not steward.temperament.range_hours or not _raiders(steward):
        return
    targets = _targets(steward)
    for _ in range(_MOST_PARTIES):
        army = _raiders(steward)
        sorties = [sortie for cell in targets if army and (sortie := _plan(steward, cell, army))]
        if not sorties:
            return
        best = max(sorties, key=lambda sortie: sortie.hourly_gain)
        _send(steward, best)
        targets = [sortie.cell for sortie in sorties if sortie is not best]


def _raiders(steward: Steward) -> Units:
    """The units at home that are better at attack than defence, if they make a party."""
    units = steward.rules.units
    army = {
        kind: count
        for kind, count in steward.at_home.items()
        if count and units[kind].carry and units[kind].attack > units[kind].v_infantry
    }
    return army if sum(army.values()) >= _LEAST_PARTY else {}


def _targets(steward: Steward) -> list[CellView]:
    village = steward.village
    under_way = {(march.x, march.y) for march in village.marches if not march.returning}
    cells = [
        cell
        for cell in steward.memory.neighbours
        if (cell.x, cell.y) not in under_way and _is_fair_game(steward, cell)
    ]
    cells.sort(key=lambda cell: distance_squared(village.x, village.y, cell.x, cell.y))
    return cells[:_MOST_TARGETS]


def _is_fair_game(steward: Steward, cell: CellView) -> bool:
    if not cell.player_id:
        return True
    rules, now_ms = steward.rules, steward.now_ms
    # A shield is not shown, but it cannot outlast its length from when the player was first seen.
    known_ms = now_ms - steward.memory.first_seen_ms[cell.player_id]
    if known_ms < rules.beginners.shield_hours * HOUR_MS or now_ms < steward.me.shield_until_ms:
        return False
    if (fair := rules.fair_play) is None:
        return True
    strikes = _recent_strikes(steward, cell)
    rested = not strikes or now_ms - strikes[-1] >= fair.cooldown_minutes * MINUTE_MS + _SLACK_MS
    grown = steward.memory.populations[cell.player_id] >= fair.protected_under_population
    return grown and rested and len(strikes) < fair.raids


def _recent_strikes(steward: Steward, cell: CellView) -> list[int]:
    fair = steward.rules.fair_play
    since_ms = steward.now_ms - (fair.raid_window_hours * HOUR_MS if fair else 0) - _SLACK_MS
    strikes = steward.memory.strikes.get((steward.village.id, (cell.x, cell.y)), ())
    return [at_ms for at_ms in strikes if at_ms > since_ms]


def _plan(steward: Steward, cell: CellView, army: Units) -> Sortie | None:
    rules, village, temperament = steward.rules, steward.village, steward.temperament
    squared = distance_squared(village.x, village.y, cell.x, cell.y)
    way_ms = travel_ms(squared, speed_of(rules, army))
    if way_ms > temperament.range_hours * HOUR_MS:
        return None
    intel = steward.memory.intel.get((cell.x, cell.y))
    found = estimate(rules, cell, intel, steward.now_ms + way_ms)
    odds = Odds(
        found.wall, steward.me.population, steward.memory.populations.get(cell.player_id or 0)
    )
    whole = fight(rules, "raid", army, [found.units], odds).strengths
    if whole.attack <= whole.defence:
        return None
    # Of the army, the share that wins with ease and can carry the loot.
    percent = max(
        100 * _WANTED_ODDS * whole.defence // whole.attack,
        100 * found.loot // carry_of(rules, army),
        100 * _LEAST_PARTY // sum(army.values()),
    )
    party = {kind: min(count, count * percent // 100 + 1) for kind, count in army.items()}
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
    cell, village = sortie.cell, steward.village
    command = Attack if sortie.mission == "attack" else Raid
    steward.commands.append(command(village.id, cell.x, cell.y, sortie.party))
    for kind, count in sortie.party.items():
        steward.at_home[kind] -= count
    if cell.player_id:
        strikes = [*_recent_strikes(steward, cell), steward.now_ms]
        steward.memory.strikes[village.id, (cell.x, cell.y)] = strikes
