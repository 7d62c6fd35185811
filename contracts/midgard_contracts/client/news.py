"""An account's stream, as whole frames or event by event."""

from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from typing import NamedTuple

from midgard_contracts import chat, views
from midgard_contracts.client.bookmark import Bookmark, Entry, Place, place_after, place_of
from midgard_contracts.client.errors import ResyncError
from midgard_contracts.client.line import Line
from midgard_contracts.client.reading import read
from midgard_contracts.client.sockets import frames

News = views.RecordFrame | chat.ChatFrame | chat.NoticesFrame


class _Start(NamedTuple):
    cursor: str
    place: Place | None = None
    # Where to start if the server no longer can from `cursor`.
    fallback: Place | None = None
    known: frozenset[Place] = frozenset()


class Subscriber:
    """One run of a stream. `heard` is called with each frame, and `latest` is the last heard of."""

    def __init__(
        self,
        line: Line,
        path: str,
        bookmark: Bookmark,
        heard: Callable[[views.Frame], object],
        after: str | int | None,
        latest: Place,
        only: views.Subscribe | None,
    ) -> None:
        self._choice = _as_query(only) if only else {}
        self._line = line
        self._path = path
        self._bookmark = bookmark
        self._heard = heard
        self._unfinished = bookmark.frame if after is None else None
        self._start = _Start("")
        if after is not None:
            place = place_of(str(after))
            self._start = _Start(place.cursor if place else str(after), place)
        elif place := bookmark.start or (latest if latest.position else None):
            later = bookmark.viewed if bookmark.streamed else latest
            fallback = later if later and later > place else None
            self._start = _Start(place.cursor, place, fallback, frozenset(bookmark.receipts))
            bookmark.note_streamed(place)

    async def frames(self) -> AsyncGenerator[News]:
        async with aclosing(self._news()) as news:
            async for frame in news:
                self._bookmark.note_streamed(place_after(frame))
                yield frame

    async def entries(self) -> AsyncGenerator[Entry]:
        if frame := self._unfinished:
            for entry in self._entries_in(frame):
                yield entry
            self._start = self._start._replace(cursor=frame.cursor)
        async with aclosing(self._news()) as news:
            async for each in news:
                if isinstance(each, views.RecordFrame):
                    for entry in self._entries_in(each):
                        yield entry

    def _entries_in(self, frame: views.RecordFrame) -> Iterator[Entry]:
        whole = place_after(frame)
        for index, event in enumerate(frame.events):
            place = whole._replace(event_index=index)
            if self._start.place is None or place > self._start.place:
                if index == len(frame.events) - 1:
                    self._bookmark.note_streamed(whole)
                else:
                    self._bookmark.note_streamed(place, frame)
                cursor = f"{frame.cursor}-{index}"
                yield Entry(frame.epoch, frame.position, index, frame.at_ms, event, cursor)

    async def _news(self) -> AsyncGenerator[News]:
        cursor, fallback = self._start.cursor or await self._now(), self._start.fallback
        shape = News | views.AnyFrame

        def query() -> dict[str, str]:
            return {"after": cursor, **self._choice}

        while True:
            source = frames(self._line, self._path, "/stream", shape, query)
            try:
                async with aclosing(source):
                    async for frame in source:
                        cursor, fallback = frame.cursor, None
                        if self._is_news(frame):
                            self._heard(frame)
                            yield frame
                        else:
                            self._bookmark.note_streamed(place_after(frame))
            except ResyncError:
                if fallback is None:
                    raise
                cursor, fallback = fallback.cursor, None

    def _is_news(self, frame: views.Frame) -> bool:
        if isinstance(frame, views.RecordFrame):
            return Place(frame.epoch, frame.position) not in self._start.known
        return isinstance(frame, News)

    async def _now(self) -> str:
        """A connection that is lost before its first frame must not move the start."""
        answer = await self._line.ask("GET", self._path, patience_s=self._line.stream_patience_s)
        now = read(answer, views.View)
        place = Place(now.epoch, now.position)
        self._bookmark.note_streamed(place)
        return place.cursor


def _as_query(only: views.Subscribe) -> dict[str, str]:
    public = only.public if isinstance(only.public, str | None) else ",".join(only.public)
    given = {"public": public, "x": only.x, "y": only.y, "radius": only.radius}
    return {name: str(value) for name, value in given.items() if value is not None}
