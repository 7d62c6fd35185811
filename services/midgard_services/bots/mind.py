"""A bot's mind: from what it sees and remembers to what it asks. It does no I/O."""

from collections.abc import Callable
from typing import Final

from midgard_contracts.commands import ClientCommand
from midgard_services.bots.chance import Chance
from midgard_services.bots.concerns.building import build
from midgard_services.bots.concerns.defending import defend
from midgard_services.bots.concerns.naming import name_village
from midgard_services.bots.concerns.raiding import raid
from midgard_services.bots.concerns.training import train
from midgard_services.bots.habits import Habits
from midgard_services.bots.memory import Memory, Sight
from midgard_services.bots.steward import Steward
from midgard_services.bots.temperaments import Temperament

# The earlier a concern, the better its claim on the stock and the units.
CONCERNS: Final[tuple[Callable[[Steward], None], ...]] = (name_village, defend, raid, train, build)


class Bot:
    """`id` is its account's id, and so its player's."""

    def __init__(self, account_id: int, name: str, temperament: Temperament, seed: str) -> None:
        self.id = account_id
        self.name = name
        self.temperament = temperament
        self.habits = Habits(Chance(seed, "habits"), temperament.longest_break_hours)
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
        self.memory.looked_ms = sight.me.as_of_ms
        return commands
