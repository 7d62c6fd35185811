"""The frames of the WebSocket stream, and the query that opens it."""

from msgspec import Struct

from midgard_contracts.events import AnyEvent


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


class ErrorFrame(Struct, frozen=True, tag_field="type", tag="error"):
    """The last frame of a stream that the server ends. `code` is also the close's reason."""

    code: str
    detail: str


AnyFrame = RecordFrame | Heartbeat | ErrorFrame


class StreamQuery(Struct, frozen=True):
    """`after` is a frame's cursor or a bare position. Without it, the stream starts from now."""

    ticket: str = ""
    after: str = ""
