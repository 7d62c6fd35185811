"""The JetStream operations that the logs are built on: create, append, get and read."""

import os
import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from datetime import datetime
from functools import partial
from typing import Final, NamedTuple, TypeVar

import msgspec
from nats.aio.client import Client
from nats.js import api
from nats.js.errors import APIError, NotFoundError

from midgard_services.infra.bus.errors import AwayError, BusError, SlotTakenError, bus_errors
from midgard_services.infra.bus.reader import Reader, Stored
from midgard_services.infra.bus.retry import first_answer, with_retries
from midgard_services.infra.wall_clock import wall_us_of

API_TIMEOUT_S: Final = 2.0
REPLICAS_VARIABLE: Final = "MIDGARD_REPLICAS"

# Each reader is a consumer. NATS 2.15 allows a stream only 1,000 unless it asks for more.
MAX_READERS: Final = 100_000
_WRONG_LAST_SEQUENCE: Final = (10071, 10164)
_NAME_IN_USE: Final = 10058

PREPARE_ADVICE: Final = "If this user may not create streams, run `midgard prepare` as one who may."

T = TypeVar("T")


class _Failure(msgspec.Struct):
    err_code: int = 0
    description: str = ""


class _Replica(msgspec.Struct):
    current: bool = False


class _Placement(msgspec.Struct):
    replicas: list[_Replica] = []


class _Contents(msgspec.Struct):
    bytes: int = 0


class _Info(msgspec.Struct):
    ts: datetime | None = None
    cluster: _Placement = msgspec.field(default_factory=_Placement)
    state: _Contents = msgspec.field(default_factory=_Contents)
    error: _Failure | None = None


class StreamStatus(NamedTuple):
    """The time on its leader's clock, how many of its copies are not up to date, and its bytes."""

    wall_us: int
    replicas_behind: int
    size: int


class _Acknowledgement(msgspec.Struct):
    seq: int = 0
    error: _Failure | None = None


_decode_acknowledgement: Final = msgspec.json.Decoder(_Acknowledgement).decode


class Streams:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.jetstream = client.jetstream(timeout=API_TIMEOUT_S)
        self.clustered = False
        self._readers: set[Reader] = set()

    @property
    def replicas(self) -> int:
        """Copies of a stream: 3 on a cluster and 1 otherwise, unless `MIDGARD_REPLICAS` is set."""
        given = os.environ.get(REPLICAS_VARIABLE)
        if given and given not in ("1", "3", "5"):
            raise BusError(f"{REPLICAS_VARIABLE} must be 1, 3 or 5, not {given!r}.")
        return int(given or (3 if self.clustered else 1))

    async def create(self, stream: str, subject: str, description: str) -> None:
        """Create a stream that never drops a message, unless it already exists.

        A stream for the subject `NAME.log` listens on `NAME.*`. NATS lets any reader point a
        consumer's deliveries at a subject with a literal subscription, but not at one that only a
        wildcard matches. The wildcard therefore stops readers from writing to the log.
        """
        await with_retries(lambda: self._create(stream, subject, description))

    async def _create(self, stream: str, subject: str, description: str) -> None:
        if await self.description(stream) is None:
            config = api.StreamConfig(
                name=stream,
                description=description,
                subjects=[re.sub(r"\.log$", ".*", subject)],
                storage=api.StorageType.FILE,
                discard=api.DiscardPolicy.NEW,
                num_replicas=self.replicas,
                max_consumers=MAX_READERS,
                deny_delete=True,
                deny_purge=True,
            )
            with bus_errors(f"create the stream {stream}", PREPARE_ADVICE):
                try:
                    await self.jetstream.add_stream(config)
                except APIError as error:
                    if error.err_code != _NAME_IN_USE:
                        raise
            await self.description(stream)

    async def description(self, stream: str) -> str | None:
        """A stream's description, or None if there is no such stream."""
        with bus_errors(f"look up the stream {stream}"):
            try:
                config = (await self._ask(partial(self.jetstream.stream_info, stream))).config
            except NotFoundError:
                return None
        # Check the settings in force, because a server ignores those that it does not know, and an
        # operator may have changed them.
        limits = (config.max_msgs, config.max_bytes, config.max_msgs_per_subject)
        drops_old = config.discard != api.DiscardPolicy.NEW and any((n or 0) > 0 for n in limits)
        keeps = config.retention == api.RetentionPolicy.LIMITS and not config.max_age
        if drops_old or not keeps or config.storage != api.StorageType.FILE:
            raise BusError(
                f"The stream {stream} could lose messages. It needs file storage, `limits`"
                " retention, no age limit, and `discard: new`."
            )
        return config.description or ""

    async def status(self, stream: str) -> StreamStatus:
        # nats-py's `stream_info` leaves out the time.
        with bus_errors(f"look up the stream {stream}"):
            subject = f"{api.DEFAULT_PREFIX}.STREAM.INFO.{stream}"
            answer = await self._ask(partial(self._client.request, subject, b"", API_TIMEOUT_S))
        info = msgspec.json.decode(answer.data, type=_Info)
        if info.ts is None:
            cause = info.error.description if info.error else "the server does not tell its time"
            raise BusError(f"Cannot look up the stream {stream}: {cause}.")
        behind = sum(not replica.current for replica in info.cluster.replicas)
        return StreamStatus(wall_us_of(info.ts), behind, info.state.bytes)

    async def append(
        self, subject: str, data: bytes, headers: Mapping[str, str] | None = None
    ) -> int:
        """Store a message and return its sequence. After `NoAnswerError` it may still be stored."""
        if not self._client.is_connected:
            raise AwayError
        # NATS does not answer a write that found no room.
        other_cause = ", or its cluster may have no leader" if self.clustered else ""
        advice = f"If this goes on, the broker's disk may be full{other_cause}."
        with bus_errors(f"store on {subject}", advice):
            sent = dict(headers) if headers else None
            answer = await self._client.request(subject, data, API_TIMEOUT_S, headers=sent)
        acknowledgement = _decode_acknowledgement(answer.data)
        if failure := acknowledgement.error:
            kind = SlotTakenError if failure.err_code in _WRONG_LAST_SEQUENCE else BusError
            raise kind(f"Cannot store on {subject}: {failure.description}.")
        return acknowledgement.seq

    async def get(self, stream: str, sequence: int) -> Stored | None:
        return await self._get(stream, sequence, None)

    async def last(self, stream: str, subject: str) -> Stored | None:
        return await self._get(stream, None, subject)

    async def _get(self, stream: str, sequence: int | None, subject: str | None) -> Stored | None:
        with bus_errors(f"read the stream {stream}"):
            try:
                raw = await self._ask(partial(self.jetstream.get_msg, stream, sequence, subject))
            except NotFoundError:
                return None
        wall_us = wall_us_of(raw.time) if raw.time else 0
        return Stored(
            raw.seq or 0, raw.subject or "", raw.data or b"", raw.headers or {}, wall_us, 0
        )

    def _ask(self, question: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        return first_answer(question) if self.clustered else question()

    async def read(
        self, stream: str, after: int = 0, subject: str | None = None
    ) -> AsyncGenerator[list[Stored], None]:
        """Yield every message after a sequence, in order and exactly once, across any outage.

        It never ends. An empty list means that the reader has caught up for now.
        """
        reader = Reader(self._client, self.jetstream, stream, after, subject)
        self._readers.add(reader)
        try:
            async with aclosing(reader.batches()) as batches:
                async for batch in batches:
                    yield batch
        finally:
            self._readers.discard(reader)

    def restart_readers(self) -> None:
        """Make every reader start again, since a reconnect may have lost its pull or consumer."""
        for reader in self._readers:
            reader.interrupt()
