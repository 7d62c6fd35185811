"""How wall time maps to game time. The wall time always comes from outside."""

from typing import Final

from msgspec import Struct

from midgard_contracts.commands.admin import ClockMode

# Microseconds to a millisecond, times thousandths to a whole.
_SCALE: Final = 1_000 * 1_000


class Clock(Struct, frozen=True, gc=False):
    """At the wall time `anchor_us` the game's time was `anchor_ms`."""

    mode: ClockMode
    speed_thousandths: int
    anchor_ms: int
    anchor_us: int
    paused: bool = False

    @property
    def runs(self) -> bool:
        return self.mode == "wall" and not self.paused

    def game_ms(self, wall_us: int) -> int:
        if not self.runs:
            return self.anchor_ms
        return self.anchor_ms + (wall_us - self.anchor_us) * self.speed_thousandths // _SCALE

    def wall_us(self, game_ms: int) -> int:
        """The first wall time at which a running clock shows `game_ms`."""
        return self.anchor_us - (self.anchor_ms - game_ms) * _SCALE // self.speed_thousandths
