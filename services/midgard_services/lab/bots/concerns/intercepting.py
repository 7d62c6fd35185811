"""Intercepting: riders go after a neighbour's settlers."""

from typing import Final

from midgard_contracts.commands.combat import Intercept
from midgard_services.lab.bots.restraint import SLACK_MS
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, in_class, strikers

_LEAST_RIDERS: Final = 15


def intercept(steward: Steward) -> None:
    memory, rules = steward.memory, steward.rules
    for party in steward.sight.parties:
        known = party.player_id in memory.populations and not party.returning
        if not known or party.id in memory.parties_seen or memory.is_friend(party.player_id):
            continue
        riders = in_class(rules, strikers(rules, steward.at_home), "cavalry")
        if heads(riders) < _LEAST_RIDERS:
            return
        # Whoever can be at the party's goal before it can meet it on the way.
        if steward.now_ms + SLACK_MS + steward.way_ms(party.x, party.y, riders) < party.arrives_ms:
            memory.parties_seen.add(party.id)
            if steward.chance.happens(steward.temperament.spite_percent):
                steward.commands.append(Intercept(steward.village.id, party.id, riders))
                steward.take(riders)
