"""The things in a world. Stock is in grains, and a `player` of 0 is nobody."""

from typing import Annotated, ClassVar, Literal

from msgspec import Struct

from midgard_contracts.events.holds import Ending
from midgard_contracts.events.world import NpcPlan
from midgard_contracts.revisions import Since
from midgard_contracts.values import NOTHING, Mission, Resources, Units


class Entity(Struct, omit_defaults=True, gc=False):
    """A new field needs `Since` and a default of zero, None or empty, which digests leave out."""

    id: int


class Restriction(Struct, frozen=True, omit_defaults=True, gc=False):
    """The terms of a ban or a mute. With no `until_ms` it lasts until it is lifted."""

    reason: str = ""
    until_ms: int | None = None


class Vacation(Struct, frozen=True, omit_defaults=True, gc=False):
    """A vacation of `days` that the player is `away` on, or has given notice of, `until_ms`."""

    days: int
    until_ms: int
    away: bool = False


class Player(Entity):
    """`shipped` is what others have sent a protected player on the day `shipped_day`."""

    name: str
    joined_ms: int
    active_ms: int
    quadrant: int
    shield_until_ms: int
    bonus_until_ms: int
    villages: list[int] = []
    population: int = 0
    aggressed_ms: int | None = None
    attack_points: int = 0
    defence_points: int = 0
    plunder: int = 0
    alliance: int = 0
    hold: int = 0
    strongholds_razed: int = 0
    banned: bool = False
    erased: bool = False
    ban: Annotated[Restriction | None, Since(2)] = None
    mute: Annotated[Restriction | None, Since(2)] = None
    vacation: Annotated[Vacation | None, Since(2)] = None
    vacation_days: Annotated[int, Since(2)] = 0
    shipped: Annotated[int, Since(2)] = 0
    shipped_day: Annotated[int, Since(2)] = 0
    farm_lists: Annotated[list[int], Since(2)] = []

    @property
    def is_shut_out(self) -> bool:
        return self.banned or self.erased

    @property
    def is_away(self) -> bool:
        return self.vacation is not None and self.vacation.away

    def mute_at(self, at_ms: int) -> Restriction | None:
        mute = self.mute
        return mute if mute and (mute.until_ms is None or at_ms < mute.until_ms) else None


class Job(Entity):
    building: str
    index: int
    level: int
    paid: Resources
    done_ms: int | None = None
    demolition: Annotated[bool, Since(2)] = False


class Batch(Entity):
    """Units in training. `left` are not yet on record, and the first of them is ready at `next_ms`.

    `former_upkeep` is what each has eaten so far, if a new ruleset found some of them ready.
    """

    village: int
    building: str
    unit: str
    left: int
    next_ms: int
    each_ms: int
    former_upkeep: Annotated[int | None, Since(2)] = None
    each_cost: Annotated[Resources | None, Since(2)] = None

    @property
    def done_ms(self) -> int:
        return self.next_ms + (self.left - 1) * self.each_ms

    def finished_by(self, at_ms: int) -> int:
        """How many of those that are left have finished their training by then."""
        return max(0, min(self.left, (at_ms - self.next_ms) // self.each_ms + 1))


class Strikes(Struct, frozen=True, omit_defaults=True, gc=False):
    """A village's recent hostile departures for one cell."""

    last_ms: int
    raids_ms: tuple[int, ...]


class Village(Entity):
    """A player's or an NPC's village, or Yggdrasil.

    `marches` and `abroad` are its own marches and garrisons. `guests` are the garrisons that it
    feeds: in it, in its oases, and its own at Yggdrasil, whose `guests` are all that stand there.
    `incoming` are the marches on their way out to it.
    `loyalty` is in grains, as of `loyal_ms`, and is None until a chieftain has lowered it.
    """

    account: ClassVar[Literal["village"]] = "village"

    player: int
    name: str
    x: int
    y: int
    founded_ms: int
    buildings: dict[str, list[int]]
    stock: Resources
    settled_ms: int
    production: Resources
    capacity: Resources
    population: int = 0
    upkeep: int = 0
    starved_ms: int = 0
    capital: bool = False
    npc: NpcPlan | None = None
    units: Units = {}
    jobs: list[Job] = []
    batches: list[int] = []
    marches: list[int] = []
    incoming: list[int] = []
    guests: list[int] = []
    abroad: list[int] = []
    oases: list[int] = []
    offers: list[int] = []
    strikes: dict[int, Strikes] = {}
    oasis_looted_ms: int | None = None
    loyalty: Annotated[int | None, Since(2)] = None
    loyal_ms: Annotated[int, Since(2)] = 0

    def level(self, building: str) -> int:
        """The level of the highest copy."""
        return max(self.buildings.get(building, (0,)))

    def level_of(self, building: str, index: int) -> int:
        levels = self.buildings.get(building, ())
        return levels[index] if index < len(levels) else 0


class Oasis(Entity):
    """Its id is its tile, and its `units` are animals. `loyalty` is in grains, as of `loyal_ms`."""

    account: ClassVar[Literal["oasis"]] = "oasis"

    x: int
    y: int
    type: str
    full_animals: Units
    units: Units
    stock: Resources
    settled_ms: int = 0
    player: int = 0
    village: int = 0
    loyalty: int = 0
    loyal_ms: int = 0
    incoming: list[int] = []


class March(Entity):
    """Units or merchants on the way from their home `village` to `x`, `y`, or `returning`.

    Its load is `counted` if it is part of its target's `Player.shipped`.
    """

    account: ClassVar[Literal["march"]] = "march"

    player: int
    village: int
    mission: Mission
    x: int
    y: int
    departed_ms: int
    arrives_ms: int
    stock: Resources
    watcher: int = 0
    target: int = 0
    returning: bool = False
    merchants: int = 0
    building: str = ""
    party: int = 0
    offer: int = 0
    units: Units = {}
    counted: Annotated[bool, Since(2)] = False


class Garrison(Entity):
    """All the units of one home `village` that stand in another village or an oasis, `site`."""

    account: ClassVar[Literal["garrison"]] = "garrison"
    stock: ClassVar[Resources] = NOTHING

    player: int
    village: int
    site: int
    fed_by: int
    units: Units = {}


class Offer(Entity):
    """Goods and merchants that a `village` holds ready, for whoever gives what it `wants`."""

    account: ClassVar[Literal["offer"]] = "offer"

    player: int
    village: int
    wants: Resources
    merchants: int
    stock: Resources


class Charter(Entity):
    """What the world keeps of a hold, for good. `paid` are the strongholds that sent tribute."""

    player: int
    village: int
    founded_ms: int
    paid: list[int] = []
    ending: Ending | None = None


Site = Village | Oasis
Stack = Village | Oasis | March | Garrison
Store = Village | Oasis | March | Offer
