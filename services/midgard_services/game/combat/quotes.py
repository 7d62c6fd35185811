"""The battle simulator."""

from midgard_contracts.events.combat import Odds
from midgard_contracts.quotes import BattleAnswer, BattleQuote
from midgard_contracts.ruleset.schema import WALL, Ruleset
from midgard_services.game.combat.battle import fight
from midgard_services.game.kernel.vocabulary import require_known, require_within


def quote_battle(rules: Ruleset, quote: BattleQuote) -> BattleAnswer:
    require_known("attackers", quote.attackers, rules.units)
    require_known("defenders", quote.defenders, {**rules.units, **rules.animals})
    require_within("wall", quote.wall, len(rules.buildings[WALL].levels))
    odds = Odds(quote.wall, quote.attacker_population or 0, quote.defender_population)
    outcome = fight(rules, quote.mission, quote.attackers, [quote.defenders], odds)
    return BattleAnswer(outcome.winner, outcome.attacker_survivors, outcome.defender_survivors[0])
