"""The frames of the WebSocket stream, and the query that opens it."""

from typing import Annotated

from msgspec import Meta, Struct

from midgard_contracts.events import AnyEvent
from midgard_contracts.values import Coordinate

Reach = Annotated[int, Meta(ge=0, le=1_000_000)]


class Frame(Struct, frozen=True, tag_field="type", gc=False):
    """A message on the stream. Connecting with `after=cursor` resumes with no gap or repeat."""

    cursor: str
    epoch: int
    position: int


class RecordFrame(Frame, frozen=True, tag="record"):
    at_ms: int
    hash: str
    events: list[AnyEvent]


class Heartbeat(Frame, frozen=True, tag="heartbeat"):
    """Every record up to `position` that the client may see has been sent."""


class Subscribed(Frame, frozen=True, tag="subscribed"):
    """The client's `subscribe` applies to every record after `position`."""


class ErrorFrame(Struct, frozen=True, tag_field="type", tag="error"):
    """The last frame of a stream that the server ends. `code` is also the close's reason."""

    code: str
    detail: str


AnyFrame = RecordFrame | Heartbeat | Subscribed | ErrorFrame


class Subscribe(Struct, frozen=True, tag_field="type", tag="subscribe", forbid_unknown_fields=True):
    """Sent on an open stream, to replace its choice of the public events that others cause.

    `public` lists their types, and null means all. `radius` keeps those that have a place to the
    square around `x` and `y`.
    """

    public: list[str] | None = None
    x: Coordinate = 0
    y: Coordinate = 0
    radius: Reach | None = None


class StreamQuery(Struct, frozen=True):
    """`after` is a frame's cursor or a bare position. Without it, the stream starts from now.

    The other parameters are those of `Subscribe`, with commas between the types in `public`.
    """

    ticket: str = ""
    after: str = ""
    public: str | None = None
    x: Coordinate = 0
    y: Coordinate = 0
    radius: Reach | None = None
