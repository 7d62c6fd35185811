"""One world's chat: a stream with a subject for each room, which the broker trims and expires."""

import asyncio
import math
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from nats.js import api
from nats.js.errors import NotFoundError

from midgard_contracts.chat import Message
from midgard_contracts.ruleset.schema import AllianceRules
from midgard_contracts.values import DAY_MS, SECOND_MS
from midgard_services.infra.bus import Bus, BusError, Stored, bus_errors
from midgard_services.infra.bus.streams import MAX_READERS, PREPARE_ADVICE

READ_WAIT_S: Final = 5
_ONCE_FOR_S: Final = 120
# Changes of notices pass through the stream only to reach every gateway.
_NOTICES_ROOM: Final = "notices"


class Audience(Struct, frozen=True):
    """An alliance's members as of the record at `position`."""

    alliance: int
    position: int
    members: list[int]


class Said(Struct, frozen=True, omit_defaults=True):
    """A chat `message`, or else the `notices` that now stand."""

    audience: Audience
    message: Message | None = None
    notices: list[Message] = []


_decode: Final = msgspec.json.Decoder(Said).decode


class Rooms:
    def __init__(self, bus: Bus, world: str) -> None:
        self._streams = bus.streams
        self.stream = f"MIDGARD_CHAT_{world}"
        self._prefix = f"midgard.{world}.chat"
        self._wall_us = bus.wall_us
        self._kept, self._life_s = 0, math.inf

    async def open(self, rules: AllianceRules) -> int:
        """Make the stream, or bring its limits up to date. Gives the id of the last thing said."""
        return await self.open_with(rules.messages_kept, rules.message_days * DAY_MS / SECOND_MS)

    async def open_with(self, kept: int, life_s: float) -> int:
        self._kept, self._life_s = kept, life_s
        jetstream = self._streams.jetstream
        limits: dict[str, Any] = {
            "max_msgs_per_subject": kept,
            "max_age": life_s,
            "duplicate_window": min(life_s, _ONCE_FOR_S),
        }
        info = None
        with bus_errors(f"look up the stream {self.stream}"), suppress(NotFoundError):
            info = await jetstream.stream_info(self.stream)
        if info is None:
            config = api.StreamConfig(
                name=self.stream,
                subjects=[f"{self._prefix}.*"],
                storage=api.StorageType.FILE,
                max_consumers=MAX_READERS,
                num_replicas=self._streams.replicas,
                **limits,
            )
            with bus_errors(f"create the stream {self.stream}", PREPARE_ADVICE):
                info = await jetstream.add_stream(config)
        elif (info.config.max_msgs_per_subject, info.config.max_age) != (kept, life_s):
            # A gateway's NATS user may not change streams, or it could change a log. There,
            # `history` keeps to the limits until `midgard admin` or `prepare` has stored them.
            with suppress(BusError), bus_errors(f"change the stream {self.stream}"):
                await jetstream.update_stream(info.config.evolve(**limits))
        return info.state.last_seq

    async def say(self, room: str, audience: Audience, message: Message, once: str) -> Message:
        """The message as stored. For two minutes, the same `once` stores nothing more."""
        data = msgspec.json.encode(Said(audience, message))
        headers = {"Nats-Msg-Id": once} if once else None
        sequence = await self._streams.append(f"{self._prefix}.{room}", data, headers)
        first = await self._streams.get(self.stream, sequence) if once else None
        return (first and said_in(first).message) or replace(message, id=sequence)

    async def announce(self, audience: Audience, notices: list[Message]) -> None:
        data = msgspec.json.encode(Said(audience, notices=notices))
        await self._streams.append(f"{self._prefix}.{_NOTICES_ROOM}", data)

    async def history(self, room: str, after: int = 0) -> list[Message]:
        """What was said in a room, within the limits that `open` was given."""
        messages: list[Message] = []
        oldest_us = self._wall_us() - self._life_s * 1e6
        reading = self._streams.read(self.stream, after, f"{self._prefix}.{room}")
        try:
            async with asyncio.timeout(READ_WAIT_S), aclosing(reading) as batches:
                async for batch in batches:
                    recent = (said_in(each) for each in batch if each.wall_us >= oldest_us)
                    messages += [said.message for said in recent if said.message]
                    if not (batch and batch[-1].behind):
                        break
        except TimeoutError:
            raise BusError(f"Cannot read the stream {self.stream} in {READ_WAIT_S} s.") from None
        return messages[-self._kept :]

    async def follow(self, after: int) -> AsyncGenerator[Said]:
        async with aclosing(self._streams.read(self.stream, after)) as batches:
            async for batch in batches:
                for stored in batch:
                    yield said_in(stored)


def said_in(stored: Stored) -> Said:
    """A message's id is its place in the stream."""
    said = _decode(stored.data)
    return replace(said, message=said.message and replace(said.message, id=stored.sequence))
