"""Defending: a village that is marched against, or lately was, raises its wall and a guard."""

from typing import Final

from midgard_contracts.ruleset.schema import WALL
from midgard_contracts.values import HOUR_MS
from midgard_services.lab.bots.steward import Steward

_ALARM_MS: Final = 6 * HOUR_MS
_GUARD_READY_MS: Final = 3 * HOUR_MS
_HOURS_OF_OUTPUT_AT_STAKE: Final = 1
FRIENDLY: Final = ("reinforce", "trade", "withdraw")


def defend(steward: Steward) -> None:
    village = steward.village
    landings = [march.arrives_ms for march in village.incoming if march.mission not in FRIENDLY]
    struck_ms = steward.memory.struck_ms.get(village.id)
    if not landings and (struck_ms is None or steward.now_ms - struck_ms > _ALARM_MS):
        return
    budget = village.production.total() * _HOURS_OF_OUTPUT_AT_STAKE
    if (cost := steward.next_cost(WALL)) and cost.total() <= budget:
        steward.upgrade(WALL)
    units = steward.rules.units
    if guards := [kind for kind in steward.temperament.army if steward.can_train(kind)]:
        best = max(guards, key=lambda kind: units[kind].v_infantry + units[kind].v_cavalry)
        until_ms = min(landings, default=steward.now_ms + _GUARD_READY_MS)
        wheat_percent = steward.temperament.wheat_percent
        steward.train(best, steward.affordable(best, budget, until_ms, wheat_percent))
