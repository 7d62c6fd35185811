"""The event feed: each event as one object, the same on NATS and over HTTP."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.world import InvitationsChanged
from midgard_contracts.records import Record
from midgard_contracts.views.base import EventTypes, Offset
from midgard_contracts.visibility import Viewer, visible_events

MAX_EVENTS_PAGE: Final = 10_000

_OPERATOR: Final = Viewer(operator=True)


def feed_stream(world: str) -> str:
    """The name of the JetStream stream that holds a world's feed."""
    return f"MIDGARD_EVENTS_{world}"


def feed_subject(world: str, event_type: str = "*") -> str:
    return f"midgard.{world}.events.{event_type}"


class FeedEvent(Struct, frozen=True, gc=False):
    """An event, with its record's `position` and game time, and its `index` in that record."""

    epoch: int
    position: int
    index: int
    at_ms: int
    event: AnyEvent


class EventsQuery(Struct, frozen=True, tag="event_page", tag_field="type"):
    """`after` is a position, a page's `next` or `cursor`, or an event's `EPOCH-POSITION-INDEX`.

    `types` is a list of event types, with commas. `min_position` is a position that the log must
    have.
    """

    after: Annotated[str, Meta(max_length=100)] = ""
    types: EventTypes = ""
    limit: Annotated[int, Meta(ge=1, le=MAX_EVENTS_PAGE)] = 1_000
    min_position: Offset = 0


class EventsPage(Struct, frozen=True):
    """Oldest first. `epoch` and `position` are those of the log's end.

    `next` is null once a page is empty and the log has no more. `cursor` is always the `after`
    that continues from this page, now or later.
    """

    epoch: int
    position: int
    events: list[FeedEvent]
    next: str | None
    cursor: str


def feed_events(record: Record) -> list[FeedEvent]:
    """What an operator sees of a record, but for the hashes of invitation codes."""
    return [
        FeedEvent(record.epoch, record.position, index, record.at_ms, seen)
        for index, event in enumerate(record.events)
        for seen in visible_events((event,), _OPERATOR)
        if not isinstance(seen, InvitationsChanged)
    ]
