"""Oases: claim the best in reach, steal a rival's, and let go of one for a better."""

from typing import Final

from midgard_contracts.commands.map import ClaimOasis, ReleaseOasis
from midgard_contracts.geometry import distance_squared
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, Units
from midgard_contracts.views import CellView
from midgard_services.game.combat.battle import fight
from midgard_services.lab.bots.estimates import estimate, odds_against
from midgard_services.lab.bots.restraint import SLACK_MS, cooldown_ms, may_strike, note_strike
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import fighters, heads, in_role, share_of

_WANTED_ODDS: Final = 6
_LEAST_ODDS: Final = 2
# A lone hero survives only a battle that costs less than half of each kind.
_LEAST_ODDS_WITH_HERO: Final = 3
_LEAST_THIEVES: Final = 40
_THIEVES_PERCENT: Final = 70
_RETRY_MS: Final = 3 * DAY_MS
_SECOND_THOUGHTS_EVERY_MS: Final = 2 * DAY_MS


def claim(steward: Steward) -> None:
    village, rules, memory = steward.village, steward.rules, steward.memory
    level = steward.standing(rules.oases.slot_building)
    slots = sum(level >= each for each in rules.oases.slot_levels)
    if not slots or steward.now_ms < memory.claiming_until_ms.get(village.id, 0):
        return
    full = len(village.oases) >= slots
    if full and not steward.about_every(_SECOND_THOUGHTS_EVERY_MS):
        return
    army = fighters(rules, steward.at_home)
    hero = in_role(rules, steward.at_home, "hero")
    if not army or (rules.oases.needs_hero and not hero):
        return
    worst = min(village.oases, key=lambda held: _bonus(steward, held.type)) if full else None
    least_worth = _bonus(steward, worst.type) if worst else 0
    for cell in sorted(_claimable(steward), key=lambda cell: -_worth(steward, cell)):
        if _worth(steward, cell) > least_worth and (party := _party(steward, cell, army, hero)):
            if worst:
                steward.commands.append(ReleaseOasis(village.id, worst.x, worst.y))
                memory.note_release(worst, steward.now_ms + _RETRY_MS)
            memory.spared_until_ms[cell.x, cell.y] = steward.now_ms + _RETRY_MS
            (_steal if cell.player_id else _tame)(steward, cell, party)
            return


def _claimable(steward: Steward) -> list[CellView]:
    memory, village = steward.memory, steward.village
    own = {(held.x, held.y) for each in steward.sight.villages for held in each.oases}
    wild_types = set()
    cells = []
    for cell in memory.oases_near(village, steward.rules.oases):
        if (cell.x, cell.y) in own or cell.player_id == steward.me.id:
            continue
        if cell.player_id:
            allowed = steward.temperament.spite_percent > 0 and may_strike(steward, cell)
        else:
            allowed = not (
                steward.rules.oases.nearest_of_type_first and cell.oasis_type in wild_types
            )
            wild_types.add(cell.oasis_type)
        if allowed and memory.spared_until_ms.get((cell.x, cell.y), 0) <= steward.now_ms:
            cells.append(cell)
    return [cell for cell in cells if _would_link_here(steward, cell)]


def _would_link_here(steward: Steward, cell: CellView) -> bool:
    if steward.rules.oases.links_to == "sending_village":
        return True
    villages = steward.sight.villages
    nearest = min(villages, key=lambda own: distance_squared(own.x, own.y, cell.x, cell.y))
    return nearest is steward.village


def _bonus(steward: Steward, oasis_type: str | None) -> int:
    return sum(steward.rules.oases.types[oasis_type or ""].bonus_percent.values())


def _worth(steward: Steward, cell: CellView) -> int:
    spite = steward.temperament.spite_percent if cell.player_id else 0
    return _bonus(steward, cell.oasis_type) * (100 + spite) // 100


def _party(steward: Steward, cell: CellView, army: Units, hero: Units) -> Units | None:
    rules = steward.rules
    found = estimate(rules, cell, steward.memory.intel.get((cell.x, cell.y)), steward.now_ms)
    odds = odds_against(steward, cell, found)
    whole = fight(rules, "claim_oasis", army | hero, [found.units], odds).strengths
    least_heads = _LEAST_THIEVES if cell.player_id else 1
    least_odds = _LEAST_ODDS_WITH_HERO if hero else _LEAST_ODDS
    if whole.attack <= least_odds * whole.defence or heads(army) < least_heads:
        return None
    percent = 1 + 100 * _WANTED_ODDS * whole.defence // whole.attack
    if cell.player_id:
        # It cannot be scouted, and what stays behind makes up the losses between the waves.
        percent = _THIEVES_PERCENT
    return share_of(army, percent) | hero


def _tame(steward: Steward, cell: CellView, party: Units) -> None:
    steward.commands.append(ClaimOasis(steward.village.id, cell.x, cell.y, party))
    steward.take(party)
    lands_ms = steward.now_ms + steward.way_ms(cell.x, cell.y, party) + SLACK_MS
    steward.memory.claiming_until_ms[steward.village.id] = lands_ms


def _steal(steward: Steward, cell: CellView, party: Units) -> None:
    """The same party goes again and again, each time as soon as it is home and may leave."""
    village, oases = steward.village, steward.rules.oases
    way_ms = steward.way_ms(cell.x, cell.y, party)
    arrives_ms = steward.now_ms + SLACK_MS + way_ms
    loyalty = oases.loyalty
    for _ in range(2 * oases.loyalty // oases.loyalty_per_claim + 1):
        command = ClaimOasis(
            village.id,
            cell.x,
            cell.y,
            party,
            arrive_at_ms=arrives_ms,
            allow_fewer=steward.is_seasoned,
        )
        steward.commands.append(command)
        note_strike(steward, cell, arrives_ms - way_ms)
        steward.memory.claiming_until_ms[village.id] = arrives_ms
        if (loyalty := loyalty - oases.loyalty_per_claim) <= 0:
            break
        gap_ms = max(2 * way_ms, cooldown_ms(steward)) + steward.chance.between(1, 10 * MINUTE_MS)
        loyalty += oases.loyalty_per_hour * gap_ms // HOUR_MS + 1
        arrives_ms += gap_ms
    steward.pledge(fighters(steward.rules, steward.at_home) | party, arrives_ms - way_ms)
