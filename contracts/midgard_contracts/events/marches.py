"""Events of units on the way and abroad. What they hold moves by `units_moved`."""

from midgard_contracts.events.base import Event, OwnEvent
from midgard_contracts.values import (
    GarrisonRef,
    MarchRef,
    Mission,
    PlayerRef,
    ServerText,
    SiteRef,
    VillageRef,
)


class MarchEvent(Event, frozen=True):
    """Seen by `player`, and by `watcher`, who owns the target. A settler party's is public."""

    player: PlayerRef
    march: MarchRef
    mission: Mission
    watcher: PlayerRef


class MarchStarted(MarchEvent, frozen=True, tag="march_started"):
    """A march of the home `village` set out for the village or oasis `target`, or for a cell.

    A `withdraw` march is `returning` from the start, from the cell `x`, `y`. An `intercept`
    meets the settler `party` near that cell, and its `target` is the party's home. A `trade` may
    carry one side of an accepted `offer`.
    """

    village: VillageRef
    from_x: int
    from_y: int
    x: int
    y: int
    arrives_ms: int
    target: SiteRef = 0
    at_oasis: bool = False
    returning: bool = False
    merchants: int = 0
    building: ServerText = ""
    party: MarchRef = 0
    offer: int = 0


class MarchTurned(MarchEvent, frozen=True, tag="march_turned"):
    """A march is on its way home."""

    arrives_ms: int
    recalled: bool = False


class MarchEnded(MarchEvent, frozen=True, tag="march_ended"):
    """A march is no more: it is home, has stayed, or has lost its last unit."""


class MarchThwarted(OwnEvent, frozen=True, tag="march_thwarted"):
    """What a march needed no longer held when it arrived."""

    march: MarchRef
    mission: Mission
    x: int
    y: int
    code: ServerText
    detail: ServerText


class StrikeCounted(OwnEvent, frozen=True, tag="strike_counted"):
    """A hostile departure that fair play counts, with the raids on that cell that still count."""

    village: VillageRef
    tile: int
    raids_ms: tuple[int, ...]


class GarrisonEvent(Event, frozen=True):
    """Seen by `player`, who owns the units, and by `host`."""

    player: PlayerRef
    garrison: GarrisonRef
    host: PlayerRef


class GarrisonFormed(GarrisonEvent, frozen=True, tag="garrison_formed"):
    """Units of the home `village` now stand in the village or oasis `site`, fed by `fed_by`."""

    village: VillageRef
    site: SiteRef
    fed_by: VillageRef


class GarrisonEnded(GarrisonEvent, frozen=True, tag="garrison_ended"):
    """A garrison has left or died."""


MarchesEvent = (
    MarchStarted
    | MarchTurned
    | MarchEnded
    | MarchThwarted
    | StrikeCounted
    | GarrisonFormed
    | GarrisonEnded
)
