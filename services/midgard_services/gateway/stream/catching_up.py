"""Reads the records that a resumed stream has missed, in short slices and at its account's pace."""

import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Final

from midgard_contracts.events import AnyEvent
from midgard_contracts.records import Record
from midgard_contracts.visibility import Viewer, visible_events
from midgard_services.gateway.pacing import Pacer
from midgard_services.gateway.stream.frames import decode_record, history_changed, record_frame
from midgard_services.gateway.stream.reader import Reader
from midgard_services.gateway.stream.subscription import EVERYTHING, Subscription, players_concerned
from midgard_services.infra.bus import RecordLog

# A request passes through the event loop several times, and may wait for a slice each time.
SLICE_S: Final = 0.000_2
# Charged for a new reader of the log, which fetches ahead even if it is closed at once.
OPENING_S: Final = 0.02
# Fetching and unpacking a byte of the log takes about this long.
_FETCH_S_PER_BYTE: Final = 3e-9


async def missed_frames(
    log: RecordLog, reader: Reader, until: int, epoch: int, pacer: Pacer, client: str | None
) -> AsyncGenerator[bytes]:
    """The reader's frames from its `first` position up to `until`, several at a time."""
    viewer, subscription = reader.identity.viewer, reader.subscription
    position = reader.first - 1

    def slice_of(lines: Iterator[bytes]) -> list[bytes]:
        began, frames = time.perf_counter(), []
        for line in lines:
            record = decode_record(line)
            frames.append(record_frame(record, _shown(record, viewer, subscription), epoch))
            if time.perf_counter() - began > SLICE_S:
                break
        pacer.charge(client, time.perf_counter() - began)
        return frames

    async with pacer.turn(client, is_patient=True), aclosing(log.read(position)) as batches:
        pacer.charge(client, OPENING_S)
        async for lines in batches:
            pacer.charge(client, sum(map(len, lines)) * _FETCH_S_PER_BYTE)
            unread = iter(lines[: until - position])
            while frames := slice_of(unread):
                if shown := b"".join(frames):
                    yield shown
                await pacer.rest(client)
            position += len(lines)
            if position >= until:
                return
    raise history_changed()


def _shown(record: Record, viewer: Viewer, subscription: Subscription) -> list[AnyEvent]:
    events = visible_events(record.events, viewer)
    if not events or subscription == EVERYTHING:
        return events
    if viewer.operator or viewer.player in players_concerned(record):
        return events
    return list(filter(subscription.wants, events))
