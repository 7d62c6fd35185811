"""What clients ask about holds, and are answered.

`epoch`, `position` and `hash` are always the world's, so they can be used as anywhere else.
`hold_position` and `hold_hash` name a record in the hold's own log.
"""

from msgspec import Struct

from midgard_contracts.events.holds import Ending
from midgard_contracts.holds.commands import TileCoordinate
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.holds.views import Changes, Choice, HoldRow, Picture
from midgard_contracts.values import Id, Kind
from midgard_contracts.views import ErrorFrame, PagedQuery, Query, View


class HoldReceipt(Struct, frozen=True):
    """A command's record is stored in its hold's log."""

    epoch: int
    position: int
    at_ms: int
    hash: str
    events: tuple[HoldEvent, ...]
    hold: int
    tick: int
    hold_position: int
    hold_hash: str


class HoldEntry(Struct, frozen=True):
    """A living hold has no `ending`."""

    id: int
    player_id: int
    village_id: int
    founded_ms: int
    tributes: int
    ending: Ending | None


class HoldsView(View, frozen=True):
    """Newest first."""

    holds: list[HoldEntry]
    next_offset: int | None
    next: str | None = None


class HoldView(View, frozen=True):
    """`paused` says that its owner has paused it. `totals` count from its founding."""

    id: int
    player_id: int
    village_id: int
    running: bool
    hold_position: int
    state_hash: str
    picture: Picture
    paused: bool = False
    totals: HoldRow | None = None


class ChoicesView(View, frozen=True):
    tick: int
    choices: tuple[Choice, ...]


class PlacementView(View, frozen=True):
    """If it is not valid, `code` and `detail` are the refusal that the command would get."""

    tick: int
    valid: bool
    code: str | None
    detail: str | None


class HoldsQuery(PagedQuery, frozen=True, tag="holds"):
    pass


class HoldQuery(Query, frozen=True, tag="hold"):
    id: Id


class ChoicesQuery(Query, frozen=True, tag="choices"):
    id: Id


class PlacementQuery(Query, frozen=True, tag="placement"):
    id: Id
    kind: Kind
    x: TileCoordinate
    y: TileCoordinate


class HoldStreamQuery(Struct, frozen=True):
    id: Id
    ticket: str = ""


class PictureFrame(Struct, frozen=True, tag_field="type", tag="picture"):
    """The first frame. Another may come at any time, and replaces all that came before."""

    running: bool
    picture: Picture


class ChangesFrame(Struct, frozen=True, tag_field="type", tag="changes"):
    """What changed since the frame before, and the events on the way."""

    running: bool
    changes: Changes
    events: tuple[HoldEvent, ...]


AnyHoldFrame = PictureFrame | ChangesFrame | ErrorFrame
