"""When a bot plays: in sittings, at no fixed times, and not while it sleeps."""

from typing import Final

from midgard_contracts.values import DAY_MS, HOUR_MS, MAX_ID, MINUTE_MS, SECOND_MS
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.temperaments import Temperament

JOINING_MS: Final = 12 * HOUR_MS
NEVER_MS: Final = MAX_ID
_STAYS_PERCENT: Final = 35
# Each look that finds nothing to do lengthens the next break by half, up to this many times.
_MOST_BOREDOM: Final = 4


class Habits:
    def __init__(self, chance: Chance, temperament: Temperament) -> None:
        self._chance = chance
        usual_ms = temperament.longest_break_hours * HOUR_MS
        self._longest_break_ms = usual_ms * chance.between(70, 130) // 100
        self._boredom = 0
        self.joins_ms = chance.between(1, JOINING_MS)
        self.bedtime_ms = (self.joins_ms + chance.between(3 * HOUR_MS, 15 * HOUR_MS)) % DAY_MS
        self.night_ms = chance.between(6 * HOUR_MS, 9 * HOUR_MS)
        days = temperament.quits_after_days
        self.quits_ms = chance.between(days[0] * DAY_MS, days[1] * DAY_MS) if days else NEVER_MS

    def pause_ms(self) -> int:
        """Before a command."""
        return self._chance.wait(2 * SECOND_MS, 45 * SECOND_MS)

    def next_look_ms(self, now_ms: int, busy: bool) -> int:
        """A bot that found something to do may stay for another look."""
        chance = self._chance
        self._boredom = 0 if busy else min(self._boredom + 1, _MOST_BOREDOM)
        if busy and chance.happens(_STAYS_PERCENT):
            at_ms = now_ms + chance.wait(3 * MINUTE_MS, 40 * MINUTE_MS)
        else:
            break_ms = chance.between(30 * MINUTE_MS, self._longest_break_ms)
            at_ms = now_ms + break_ms * (2 + self._boredom) // 2
        return self._awake_ms(at_ms)

    def return_ms(self, now_ms: int) -> int:
        """Its first look at a world that it takes up in the middle of a round."""
        return self._awake_ms(now_ms + self._chance.wait(0, HOUR_MS))

    def _awake_ms(self, at_ms: int) -> int:
        night_left_ms = self.night_ms - (at_ms - self.bedtime_ms) % DAY_MS
        if night_left_ms > 0:
            at_ms += night_left_ms + self._chance.wait(0, 2 * HOUR_MS)
        return at_ms if at_ms < self.quits_ms else NEVER_MS
