"""A bot's own luck."""

from collections.abc import Sequence
from typing import TypeVar

from midgard_services.game.kernel.dice import roll

T = TypeVar("T")


class Chance:
    """A run of the game's dice, so that a seed gives the same play on every Python version."""

    def __init__(self, seed: str, purpose: str) -> None:
        self._seed = seed
        self._purpose = purpose
        self._rolls = 0

    def below(self, sides: int) -> int:
        self._rolls += 1
        return roll(self._seed, self._purpose, self._rolls, sides)

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def wait(self, least: int, most: int) -> int:
        """Often short and now and then long, as a person's pauses are."""
        span = most - least + 1
        return least + self.below(span) * self.below(span) // span

    def happens(self, percent: int) -> bool:
        return self.below(100) < percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def digits(self) -> str:
        """32 hex digits."""
        return f"{self.below(2**128):032x}"
