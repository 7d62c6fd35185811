"""Aid: a village with goods to spare sends some to the weakest member of its alliance."""

from typing import Final

from midgard_contracts.commands.movements import SendResources
from midgard_contracts.values import DAY_MS, RESOURCES, Resources
from midgard_services.lab.bots.steward import Steward

_AIDS_EVERY_MS: Final = 3 * DAY_MS
_SPARED_SHARE: Final = 4


def aid(steward: Steward) -> None:
    village, own, pushing = steward.village, steward.sight.fellowship, steward.rules.pushing
    if not (pushing and own and steward.is_seat) or steward.now_ms < steward.memory.next_aid_ms:
        return
    weakest = min((each for each in own.members if each.villages), key=lambda m: m.population)
    if 2 * weakest.population > steward.me.population:
        return
    # It cannot tell whether the other is protected, or what the rest have sent today. If each
    # keeps to an equal part of the daily limit, none is refused.
    allowed = pushing.most_per_day // (len(own.members) - 1)
    most = min(allowed, steward.free_merchants * steward.rules.trade.merchant_carry)
    load = (steward.stock // _SPARED_SHARE).capped(Resources.each(most // len(RESOURCES)))
    if goods := {each: n for each, n in zip(RESOURCES, load.amounts(), strict=True) if n > 0}:
        home = weakest.villages[0]
        steward.commands.append(SendResources(village.id, home.x, home.y, goods))
        steward.stock -= load
        steward.free_merchants = 0
        steward.memory.next_aid_ms = steward.now_ms + _AIDS_EVERY_MS
