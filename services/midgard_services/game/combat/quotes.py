"""The battle simulator."""

from typing import Final

from midgard_contracts.events.combat import Odds
from midgard_contracts.quotes import BattleAnswer, BattleQuote
from midgard_contracts.ruleset.schema import WALL, Ruleset
from midgard_contracts.values import NOTHING, Resources
from midgard_services.game.combat.battle import engine_damage, fight, may_loot
from midgard_services.game.combat.loot import load_of, most_loot
from midgard_services.game.kernel.vocabulary import require_known, require_within

# A quote gives only the level of what a siege aims at. No building has this name.
_AIMED_AT: Final = ""


def quote_battle(rules: Ruleset, quote: BattleQuote) -> BattleAnswer:
    require_known("attackers", quote.attackers, rules.units)
    require_known("defenders", quote.defenders, {**rules.units, **rules.animals})
    require_within("wall", quote.wall, len(rules.buildings[WALL].levels))
    require_within("building_level", quote.building_level, _top_level(rules))
    bonus = rules.alliances.war_bonus_percent if quote.at_war and rules.alliances else 0
    odds = Odds(quote.wall, quote.attacker_population or 0, quote.defender_population, bonus)
    mission, attackers = quote.mission, quote.attackers
    outcome = fight(rules, mission, attackers, [quote.defenders, *quote.guests], odds)
    survivors, carry, loot = outcome.attacker_survivors, 0, NOTHING
    if mission not in ("scout", "intercept") and may_loot(rules, mission, outcome):
        carry = most_loot(rules, mission, survivors, outcome.strengths.morale)
        exposed = Resources.of(quote.exposed or {})
        loot = load_of(rules, mission, survivors, exposed, outcome.strengths.morale)
    aim = (_AIMED_AT, quote.building_level)
    damage = engine_damage(rules, mission, attackers, outcome.strengths, quote.wall, aim)
    levels = dict((aim, (WALL, quote.wall))) | {each.building: each.level_after for each in damage}
    return BattleAnswer(
        winner=outcome.winner,
        attacker_survivors=survivors,
        defender_survivors=outcome.defender_survivors[0],
        guest_survivors=outcome.defender_survivors[1:],
        carry=carry,
        loot=loot if quote.exposed else None,
        wall_after=levels[WALL] if rules.sieges else None,
        building_after=levels[_AIMED_AT] if rules.sieges else None,
    )


def _top_level(rules: Ruleset) -> int:
    return max(len(building.levels) for building in rules.buildings.values())
