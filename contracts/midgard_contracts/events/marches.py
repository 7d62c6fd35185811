"""Events of units on the way and abroad. What they hold moves by `units_moved`."""

from midgard_contracts.events.base import Event, OwnEvent
from midgard_contracts.values import Mission


class MarchEvent(Event, frozen=True):
    """Seen by `player`, and by `watcher`, who owns the target. A settler party's is public."""

    player: int
    march: int
    mission: Mission
    watcher: int


class MarchStarted(MarchEvent, frozen=True, tag="march_started"):
    """A march of the home `village` set out for the village or oasis `target`, or for a cell.

    A `withdraw` march is `returning` from the start, from the cell `x`, `y`. An `intercept`
    meets the settler `party` near that cell, and its `target` is the party's home. A `trade` may
    carry one side of an accepted `offer`.
    """

    village: int
    from_x: int
    from_y: int
    x: int
    y: int
    arrives_ms: int
    target: int = 0
    at_oasis: bool = False
    returning: bool = False
    merchants: int = 0
    building: str = ""
    party: int = 0
    offer: int = 0


class MarchTurned(MarchEvent, frozen=True, tag="march_turned"):
    """A march is on its way home."""

    arrives_ms: int
    recalled: bool = False


class MarchEnded(MarchEvent, frozen=True, tag="march_ended"):
    """A march is no more: it is home, has stayed, or has lost its last unit."""


class MarchThwarted(OwnEvent, frozen=True, tag="march_thwarted"):
    """What a march needed no longer held when it arrived."""

    march: int
    mission: Mission
    x: int
    y: int
    code: str
    detail: str


class StrikeCounted(OwnEvent, frozen=True, tag="strike_counted"):
    """A hostile departure that fair play counts, with the raids on that cell that still count."""

    village: int
    tile: int
    raids_ms: tuple[int, ...]


class GarrisonEvent(Event, frozen=True):
    """Seen by `player`, who owns the units, and by `host`."""

    player: int
    garrison: int
    host: int


class GarrisonFormed(GarrisonEvent, frozen=True, tag="garrison_formed"):
    """Units of the home `village` now stand in the village or oasis `site`, fed by `fed_by`."""

    village: int
    site: int
    fed_by: int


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
