"""What building and training would take."""

from midgard_contracts.quotes import BuildingQuote, CostAnswer, TrainingQuote
from midgard_contracts.ruleset.schema import GREAT_HALL, Ruleset
from midgard_services.game.kernel.vocabulary import require_within
from midgard_services.game.villages.building import build_ms
from midgard_services.game.villages.training import training_terms


def quote_building(rules: Ruleset, quote: BuildingQuote) -> CostAnswer:
    require_within("great_hall", quote.great_hall, len(rules.buildings[GREAT_HALL].levels))
    cost = rules.buildings[quote.building].levels[quote.level].cost
    return CostAnswer(cost, build_ms(rules, quote.building, quote.level, quote.great_hall))


def quote_training(rules: Ruleset, quote: TrainingQuote) -> CostAnswer:
    unit = rules.units[quote.unit]
    require_within("level", quote.level, len(rules.buildings[unit.trained_at].levels), unit.level)
    cost, each_ms = training_terms(rules, quote.unit, quote.level)
    return CostAnswer(cost * quote.count, each_ms * quote.count)
