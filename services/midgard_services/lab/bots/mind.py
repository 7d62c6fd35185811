"""A bot's mind: from what it sees and remembers to what it asks. It does no I/O."""

from collections.abc import Callable
from typing import Final

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.values import DAY_MS
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.concerns.aiding import aid
from midgard_services.lab.bots.concerns.besieging import besiege, scout
from midgard_services.lab.bots.concerns.building import build
from midgard_services.lab.bots.concerns.campaigning import follow_plans, plan_attacks
from midgard_services.lab.bots.concerns.claiming import claim
from midgard_services.lab.bots.concerns.conquering import conquer
from midgard_services.lab.bots.concerns.defending import defend
from midgard_services.lab.bots.concerns.diplomacy import conduct_diplomacy
from midgard_services.lab.bots.concerns.economising import economise
from midgard_services.lab.bots.concerns.farming import farm
from midgard_services.lab.bots.concerns.fortifying import fortify
from midgard_services.lab.bots.concerns.garrisoning import garrison
from midgard_services.lab.bots.concerns.holding import hold
from midgard_services.lab.bots.concerns.intercepting import intercept
from midgard_services.lab.bots.concerns.joining import find_alliance, recruit
from midgard_services.lab.bots.concerns.naming import name_village
from midgard_services.lab.bots.concerns.raiding import raid
from midgard_services.lab.bots.concerns.settling import settle
from midgard_services.lab.bots.concerns.trading import trade
from midgard_services.lab.bots.concerns.training import train
from midgard_services.lab.bots.habits import Habits
from midgard_services.lab.bots.memory import Memory
from midgard_services.lab.bots.sight import Sight
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.temperaments import Temperament
from midgard_services.lab.bots.turn import Turn

# In each village. The earlier a concern, the better its claim on the stock and the units.
CONCERNS: Final[tuple[Callable[[Steward], None], ...]] = (
    name_village,
    economise,
    defend,
    fortify,
    hold,
    follow_plans,
    intercept,
    settle,
    claim,
    conquer,
    scout,
    besiege,
    garrison,
    farm,
    raid,
    train,
    build,
    aid,
    trade,
)
# Once for the player.
AFFAIRS: Final[tuple[Callable[[Turn], None], ...]] = (
    find_alliance,
    recruit,
    conduct_diplomacy,
    plan_attacks,
)


class Bot:
    """`id` is its account's id, and so its player's."""

    def __init__(self, account_id: int, name: str, temperament: Temperament, seed: str) -> None:
        self.id = account_id
        self.name = name
        self.temperament = temperament
        self.habits = Habits(Chance(seed, "habits"), temperament)
        self.memory = Memory()
        self._chance = Chance(seed, "choices")

    def decide(self, sight: Sight) -> list[ClientCommand]:
        self.memory.take_in(sight)
        commands = []
        for village in sight.villages:
            steward = Steward(sight, village, self.temperament, self.memory, self._chance)
            for concern in CONCERNS:
                concern(steward)
            commands += steward.commands
        turn = Turn(sight, self.temperament, self.memory, self._chance)
        for affair in AFFAIRS if sight.villages else ():
            affair(turn)
        commands += turn.commands
        # Only a gateway counts a look as activity.
        if not commands and turn.now_ms - sight.me.active_ms > DAY_MS:
            commands.append(NoteActivity())
        self.memory.looked_ms = turn.now_ms
        return commands
