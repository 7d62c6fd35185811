"""A world's feed, on a JetStream stream of its own."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

import msgspec
from nats.js import api
from nats.js.errors import NotFoundError

from midgard_contracts.chain import Head
from midgard_contracts.feed import FeedEvent, feed_stream, feed_subject
from midgard_services.infra.bus import Bus, bus_errors
from midgard_services.infra.bus.errors import DamagedLogError
from midgard_services.infra.nats_server.feed_accounts import STORED_PREFIX

# The limit is on size alone, so the last message is always there to say where to go on.
MAX_BYTES: Final = 1024**3
MAX_CONSUMERS: Final = 256

_HASH: Final = "Midgard-Hash"
_FENCE: Final = "Nats-Expected-Last-Sequence"
_encode: Final = msgspec.json.Encoder().encode


class Outgoing(NamedTuple):
    """An event, and the hash of its record."""

    event: FeedEvent
    hash: str


class Published(NamedTuple):
    """Which event of which record a message holds."""

    epoch: int
    record: Head
    event_index: int


class _Place(msgspec.Struct):
    epoch: int
    position: int
    index: int


class FeedStream:
    def __init__(self, bus: Bus, world: str) -> None:
        self.name = feed_stream(world)
        self._world = world
        self._client = bus.client
        self._streams = bus.streams

    async def create(self) -> None:
        """Create the stream if there is none. An operator's changes to its limits are kept."""
        jetstream, subjects = self._streams.jetstream, feed_subject(self._world)
        whole = feed_subject(self._world, ">")
        with bus_errors(f"create the stream {self.name}"):
            try:
                await jetstream.stream_info(self.name)
            except NotFoundError:
                config = api.StreamConfig(
                    name=self.name,
                    subjects=[subjects],
                    storage=api.StorageType.FILE,
                    max_bytes=MAX_BYTES,
                    max_consumers=MAX_CONSUMERS,
                    num_replicas=self._streams.replicas,
                    deny_delete=True,
                    deny_purge=True,
                    republish=api.RePublish(src=whole, dest=f"{STORED_PREFIX}.{whole}"),
                )
                await jetstream.add_stream(config)

    async def last_sequence(self) -> int:
        with bus_errors(f"look up the stream {self.name}"):
            return (await self._streams.jetstream.stream_info(self.name)).state.last_seq

    async def published_at(self, sequence: int) -> Published | None:
        message = await self._streams.get(self.name, sequence) if sequence else None
        if message is None:
            return None
        try:
            place = msgspec.json.decode(message.data, type=_Place)
            return Published(place.epoch, Head(place.position, message.headers[_HASH]), place.index)
        except (msgspec.DecodeError, KeyError):
            raise DamagedLogError(
                f"The message {sequence} of {self.name} was not written by a feed service."
                " Delete that stream, and the feed will be made again from the log."
            ) from None

    async def append(self, events: Sequence[Outgoing], after: int) -> None:
        """Store events as the messages that follow the sequence `after`.

        Each names the sequence that it must follow, so if one is lost, the broker rejects all that
        come after it. An acknowledgement of the last one therefore stands for all.
        """
        *others, last = (self._message(each, at) for at, each in enumerate(events, after))
        with bus_errors(f"store on {self.name}"):
            for subject, data, headers in others:
                await self._client.publish(subject, data, headers=headers)
        await self._streams.append(*last)

    async def delete(self) -> None:
        with bus_errors(f"delete the stream {self.name}"), suppress(NotFoundError):
            await self._streams.jetstream.delete_stream(self.name)

    def _message(self, outgoing: Outgoing, after: int) -> tuple[str, bytes, dict[str, str]]:
        subject = feed_subject(self._world, str(outgoing.event.event.__struct_config__.tag))
        return subject, _encode(outgoing.event), {_HASH: outgoing.hash, _FENCE: str(after)}
