"""When a bot plays: in sittings, at no fixed times, and not while it sleeps."""

from typing import Final

from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from midgard_services.bots.chance import Chance

JOINING_MS: Final = 12 * HOUR_MS
_STAYS_PERCENT: Final = 45


class Habits:
    def __init__(self, chance: Chance, longest_break_hours: int) -> None:
        self._chance = chance
        self._longest_break_ms = longest_break_hours * HOUR_MS * chance.between(70, 130) // 100
        self.joins_ms = chance.between(1, JOINING_MS)
        self.bedtime_ms = (self.joins_ms + chance.between(3 * HOUR_MS, 15 * HOUR_MS)) % DAY_MS
        self.night_ms = chance.between(6 * HOUR_MS, 9 * HOUR_MS)

    def pause_ms(self) -> int:
        """Before a command."""
        return self._chance.wait(2 * SECOND_MS, 45 * SECOND_MS)

    def next_look_ms(self, now_ms: int, busy: bool) -> int:
        """A bot that found something to do may stay for another look."""
        chance = self._chance
        if busy and chance.happens(_STAYS_PERCENT):
            at_ms = now_ms + chance.wait(3 * MINUTE_MS, 40 * MINUTE_MS)
        else:
            at_ms = now_ms + chance.between(30 * MINUTE_MS, self._longest_break_ms)
        return self._awake_ms(at_ms)

    def return_ms(self, now_ms: int) -> int:
        """Its first look at a world that it takes up in the middle of a round."""
        return self._awake_ms(now_ms + self._chance.wait(0, HOUR_MS))

    def _awake_ms(self, at_ms: int) -> int:
        night_left_ms = self.night_ms - (at_ms - self.bedtime_ms) % DAY_MS
        if night_left_ms <= 0:
            return at_ms
        return at_ms + night_left_ms + self._chance.wait(0, 2 * HOUR_MS)
