"""Remembers how far a client's streams have come, so that a new one misses nothing."""

import re
from collections import deque
from typing import Final, NamedTuple

from midgard_contracts import views
from midgard_contracts.feed import FeedEvent

_MAX_RECEIPTS: Final = 10_000
_EVENT_CURSOR: Final = re.compile(r"([0-9]+)-([0-9]+)-([0-9]+)")
_WHOLE: Final = float("inf")


class Entry(FeedEvent, frozen=True):
    """An event with its place and time. To resume after it, pass its `cursor` as `after`."""

    cursor: str


class Place(NamedTuple):
    """The point after one event of a record, or after the whole record."""

    epoch: int
    position: int
    event_index: float = _WHOLE

    @property
    def cursor(self) -> str:
        """Where to open a stream. The server sends whole records."""
        return f"{self.epoch}-{self.position - (self.event_index != _WHOLE)}"


def place_of(cursor: str) -> Place | None:
    """The place of an entry's cursor. None for any other cursor."""
    found = _EVENT_CURSOR.fullmatch(cursor)
    return Place(*map(int, found.groups())) if found else None


def place_after(frame: views.Frame) -> Place:
    # A frame's `epoch` is its record's, but a stream resumes only in the present one.
    return Place(int(frame.cursor.partition("-")[0]), frame.position)


class Bookmark:
    """Where a stream starts by default.

    That is where the last one stopped. The first one starts where the client first heard of the
    world, or else at the oldest of its latest views of each village, since those show what is on
    its way. A command does not move it, because a receipt does not tell what else has happened.
    """

    def __init__(self) -> None:
        self.streamed: Place | None = None
        # The record that a stream stopped in. Its other events need no new connection.
        self.frame: views.RecordFrame | None = None
        self.viewed: Place | None = None
        # The first stream leaves out these records, whose events the client has been given.
        self.receipts: deque[Place] = deque(maxlen=_MAX_RECEIPTS)
        self._first: Place | None = None
        self._villages: dict[int, Place] = {}

    @property
    def start(self) -> Place | None:
        return self.streamed or min(self._villages.values(), default=self._first)

    def note_answer(self, answer: object, place: Place) -> None:
        self._first = self._first or place
        if isinstance(answer, views.View):
            self.viewed = place
        match answer:
            case views.Receipt() if self.streamed is None:
                self.receipts.append(place)
            case views.VillageView():
                self._villages[answer.id] = place
            case views.VillagesView():
                self._villages |= {village.id: place for village in answer.villages}

    def note_streamed(self, place: Place, frame: views.RecordFrame | None = None) -> None:
        if self.streamed is None or place > self.streamed:
            self.streamed, self.frame = place, frame
