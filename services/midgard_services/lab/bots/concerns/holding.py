"""Holding Yggdrasil: while one's own side has it, every village sends what can arrive in time."""

from typing import Final

from midgard_contracts.commands.movements import Reinforce
from midgard_services.lab.bots.restraint import YGGDRASIL, holds_yggdrasil
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import fighters, heads

_LEAST_RELIEF: Final = 30


def hold(steward: Steward) -> None:
    holder = steward.sight.holder
    if not (holder and holds_yggdrasil(steward)):
        return
    relief = fighters(steward.rules, steward.at_home)
    if heads(relief) < _LEAST_RELIEF:
        return
    if steward.now_ms + steward.way_ms(*YGGDRASIL, relief) < holder.wins_at_ms:
        steward.commands.append(Reinforce(steward.village.id, *YGGDRASIL, relief))
        steward.take(relief)
