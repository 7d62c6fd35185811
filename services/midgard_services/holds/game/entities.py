"""What there is in a hold. A reference to another thing is its id, and 0 is none."""

from collections.abc import Iterable
from typing import Final, TypeVar

from msgspec import Struct

from midgard_contracts.holds.rules import BountyKind
from midgard_contracts.holds.views import Activity

# A diagonal step takes 1.4 times a straight one, so walkers keep time in tenths of a tick.
TENTHS: Final = 10


class Placed(Struct, gc=False):
    id: int
    x: int
    y: int


class Chest(Placed):
    gold: int


class Body(Placed):
    kind: str
    hp: int
    max_hp: int


class Building(Body):
    """`waited` counts the ticks for which it has had room for a recruit."""

    radius: int
    placed_tick: int
    level: int = 1
    housed: int = 0
    waited: int = 0


class Stronghold(Body):
    waves: int = 0


class Walker(Body, kw_only=True):
    """`path` holds the tiles yet to walk, the next one last. It acts again at `ready` tenths."""

    path: list[int] = []
    ready: int = 0
    thinks_at: int = 0
    target: int = 0


class Enemy(Walker, kw_only=True):
    """It roams about the tile `lair`. One with no lair marches on the castle."""

    lair: int = 0


class Adventurer(Walker, kw_only=True):
    """`spot` is the tile that it wanders or patrols to. `rolled_hp` is its HP at level 1."""

    rolled_hp: int
    greed: int
    glory: int
    safety: int
    curiosity: int
    home: int
    recruited_tick: int
    level: int = 1
    xp: int = 0
    gold: int = 0
    weapon: int = 0
    armour: int = 0
    activity: Activity = "idle"
    spot: int = 0
    inside: int = 0
    bounty: int = 0
    patrolled: int = 0
    kills: int = 0
    bounties_earned: int = 0

    def think_again(self) -> None:
        """Drops its errand. It chooses another before it next acts."""
        self.activity, self.target, self.thinks_at = "idle", 0, 0
        self.path.clear()


class Bounty(Placed):
    """It lies where its target was last seen. `workers` did some of its work, as takers."""

    kind: BountyKind
    target: int
    reward: int
    posted_tick: int
    workers: list[int] = []


AnyPlaced = TypeVar("AnyPlaced", bound=Placed)


def within(one: Placed, other: Placed, tiles: int) -> bool:
    across, down = one.x - other.x, one.y - other.y
    return across * across + down * down <= tiles * tiles


def nearest(origin: Placed, things: Iterable[AnyPlaced], tiles: int) -> AnyPlaced | None:
    """The nearest within that many tiles. A tie goes to the earlier."""
    x, y, found, least = origin.x, origin.y, None, tiles * tiles + 1
    west, east = x - tiles, x + tiles
    for thing in things:
        if west <= thing.x <= east:
            across, down = thing.x - x, thing.y - y
            if (square := across * across + down * down) < least:
                found, least = thing, square
    return found
