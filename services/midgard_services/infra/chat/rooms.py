"""One world's chat: a stream with a subject for each room, which the broker trims and expires."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from nats.js import api
from nats.js.errors import NotFoundError

from midgard_contracts.chat import Message
from midgard_contracts.ruleset.schema import AllianceRules
from midgard_contracts.values import DAY_MS, SECOND_MS
from midgard_services.infra.bus import Bus, BusError, Stored, bus_errors
from midgard_services.infra.bus.streams import PREPARE_ADVICE

READ_WAIT_S: Final = 5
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
        self._name = f"MIDGARD_CHAT_{world}"
        self._prefix = f"midgard.{world}.chat"

    async def open(self, rules: AllianceRules) -> int:
        """Make the stream if it is new. Gives the id of the last thing said."""
        return await self.open_with(rules.messages_kept, rules.message_days * DAY_MS / SECOND_MS)

    async def open_with(self, kept: int, life_s: float) -> int:
        jetstream = self._streams.jetstream
        with bus_errors(f"look up the stream {self._name}"), suppress(NotFoundError):
            return (await jetstream.stream_info(self._name)).state.last_seq
        config = api.StreamConfig(
            name=self._name,
            subjects=[f"{self._prefix}.*"],
            storage=api.StorageType.FILE,
            max_msgs_per_subject=kept,
            max_age=life_s,
            num_replicas=self._streams.replicas,
        )
        with bus_errors(f"create the stream {self._name}", PREPARE_ADVICE):
            return (await jetstream.add_stream(config)).state.last_seq

    async def say(self, room: str, audience: Audience, message: Message, once: str) -> Message:
        """The message as stored. For two minutes, the same `once` stores nothing more."""
        data = msgspec.json.encode(Said(audience, message))
        headers = {"Nats-Msg-Id": once} if once else None
        sequence = await self._streams.append(f"{self._prefix}.{room}", data, headers)
        first = await self._streams.get(self._name, sequence) if once else None
        return (first and _said(first).message) or replace(message, id=sequence)

    async def announce(self, audience: Audience, notices: list[Message]) -> None:
        data = msgspec.json.encode(Said(audience, notices=notices))
        await self._streams.append(f"{self._prefix}.{_NOTICES_ROOM}", data)

    async def history(self, room: str, after: int = 0) -> list[Message]:
        messages: list[Message] = []
        reading = self._streams.read(self._name, after, f"{self._prefix}.{room}")
        try:
            async with asyncio.timeout(READ_WAIT_S), aclosing(reading) as batches:
                async for batch in batches:
                    messages += [said.message for said in map(_said, batch) if said.message]
                    if not (batch and batch[-1].behind):
                        break
        except TimeoutError:
            raise BusError(f"Cannot read the stream {self._name} in {READ_WAIT_S} s.") from None
        return messages

    async def follow(self, after: int) -> AsyncGenerator[Said]:
        async with aclosing(self._streams.read(self._name, after)) as batches:
            async for batch in batches:
                for stored in batch:
                    yield _said(stored)


def _said(stored: Stored) -> Said:
    """A message's id is its place in the stream."""
    said = _decode(stored.data)
    return replace(said, message=said.message and replace(said.message, id=stored.sequence))
