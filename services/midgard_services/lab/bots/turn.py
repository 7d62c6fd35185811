"""One look at the game: what a bot has before it, and the commands that it decides on."""

from midgard_contracts.commands import ClientCommand
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.memory import Memory
from midgard_services.lab.bots.sight import Sight
from midgard_services.lab.bots.temperaments import Temperament


class Turn:
    def __init__(
        self, sight: Sight, temperament: Temperament, memory: Memory, chance: Chance
    ) -> None:
        self.sight = sight
        self.rules = sight.rules
        self.me = sight.me
        self.now_ms = sight.me.as_of_ms
        self.temperament = temperament
        self.memory = memory
        self.chance = chance
        self.commands: list[ClientCommand] = []
        self.away_ms = self.now_ms - (memory.looked_ms or self.now_ms)

    @property
    def is_seasoned(self) -> bool:
        """Whether it uses farm lists and `allow_fewer`, and economises.

        It does only where losses are in proportion. The benchmarks and the thresholds of
        `midgard suspects` are measured on rounds of `midgard`, which should stay comparable.
        """
        return self.rules.losses is not None

    def about_every(self, interval_ms: int) -> bool:
        """True about once in that time, however often the bot looks."""
        return self.chance.below(interval_ms) < self.away_ms
