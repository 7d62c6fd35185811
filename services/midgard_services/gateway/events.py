"""`GET W/events`: the feed's objects, read from the log at any position."""

import asyncio
import re
from contextlib import aclosing
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.event_types import EVENT_TYPES, event_types_in
from midgard_contracts.feed import EventsPage, EventsQuery, FeedEvent, feed_events
from midgard_contracts.records import Record
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret
from midgard_services.infra.bus import BusError, RecordLog

# A page ends early once it has read this much of the log, or has decoded this much of it.
MAX_READ_BYTES: Final = 64 * 1024 * 1024
MAX_DECODED_BYTES: Final = 4 * 1024 * 1024
WAIT_S: Final = 20

_LINES_A_TURN: Final = 100
_CURSOR: Final = re.compile(r"(?:([0-9]{1,16})-)?([0-9]{1,16})(?:-([0-9]{1,16}))?")
_decode: Final = msgspec.json.Decoder(Record).decode


class _Cursor(NamedTuple):
    """The place after one event of a record or, with no `event_index`, after all of them."""

    epoch: int | None
    position: int
    event_index: int | None = None

    def __str__(self) -> str:
        return "-".join(str(part) for part in self if part is not None)


async def show_events(gateway: Gateway, call: Call) -> Answer:
    if call.caller.role not in ("analyst", "operator"):
        detail = "The events show every hidden army, so they need an analyst's or operator's token."
        raise ProblemError("forbidden", detail)
    query: EventsQuery = call.query
    after, types = _cursor_in(query.after or "0"), frozenset(event_types_in(query.types))
    card, log = gateway.worlds.get(call.world), RecordLog(gateway.bus, call.world)
    epoch = card.epoch if card else 0
    try:
        async with asyncio.timeout(WAIT_S):
            end = (await log.head()).position
            await _check(after, log, epoch, end)
            if end < query.min_position:
                raise ProblemError("unavailable", "The log is short of `min_position`.", 1)
            page = _Page(after, types, query.limit)
            await page.fill(log, end)
    except (BusError, TimeoutError) as error:
        detail = "The world's log cannot be read. Ask again shortly."
        raise ProblemError("unavailable", detail, 1) from error
    cursor = str(page.cursor._replace(epoch=epoch))
    has_more = bool(page.events) or page.cursor.position < end
    return answer_with_secret(
        EventsPage(epoch, end, page.events, cursor if has_more else None, cursor)
    )


class _Page:
    def __init__(self, after: _Cursor, types: frozenset[str], limit: int) -> None:
        self.cursor = after
        self.events: list[FeedEvent] = []
        self._types = types
        self._limit = limit
        # A line that does not name a wanted type need not be decoded.
        self._mentions = re.compile(
            f'"type":"(?:{"|".join(types or EVENT_TYPES)})"'.encode()
        ).search
        self._read = self._decoded = 0

    async def fill(self, log: RecordLog, end: int) -> None:
        position = self.cursor.position - (self.cursor.event_index is not None)
        if position >= end:
            return
        async with aclosing(log.read(position)) as batches:
            async for lines in batches:
                for line in lines:
                    position += 1
                    self._take(position, line)
                    if position == end or self._is_full():
                        return
                    if position % _LINES_A_TURN == 0:
                        await asyncio.sleep(0)

    def _take(self, position: int, line: bytes) -> None:
        taken = self.cursor.event_index
        self.cursor = _Cursor(None, position)
        self._read += len(line)
        if not self._mentions(line):
            return
        self._decoded += len(line)
        for each in feed_events(_decode(line)):
            is_wanted = not self._types or each.event.__struct_config__.tag in self._types
            if is_wanted and (taken is None or each.index > taken):
                if len(self.events) == self._limit:
                    self.cursor = _Cursor(None, position, self.events[-1].index)
                    return
                self.events.append(each)

    def _is_full(self) -> bool:
        has_worked = self._read >= MAX_READ_BYTES or self._decoded >= MAX_DECODED_BYTES
        return has_worked or len(self.events) == self._limit


def _cursor_in(text: str) -> _Cursor:
    found = _CURSOR.fullmatch(text)
    if found is None or (found[3] and not int(found[2])):
        detail = f"`after` must be a position or a cursor, such as 1-250-3, not {quoted(text)}."
        raise ProblemError("invalid_request", detail)
    epoch, position, index = found.groups()
    return _Cursor(int(epoch) if epoch else None, int(position), int(index) if index else None)


async def _check(after: _Cursor, log: RecordLog, epoch: int, end: int) -> None:
    """A cursor from before a restore still holds if the restore kept its record."""
    if after.position <= end:
        if after.epoch in (None, epoch) or not after.position:
            return
        line = (await log.lines_at([after.position]))[after.position]
        if _decode(line).epoch <= (after.epoch or 0) < epoch:
            return
    raise ProblemError(
        "history_changed",
        f"The log, which ends at position {end}, does not have the record that `after` names."
        " After a restore, `types=epoch_begun` tells where the histories part.",
    )
