"""Reads a stream in order through a temporary pull consumer.

Whenever a message may have been missed, the consumer is replaced by one that starts after the last
message read. nats-py's ordered consumer is not used, because it takes 19 s to resume after a broker
restarts, and has no back pressure.
"""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from itertools import cycle
from types import MappingProxyType
from typing import Final, NamedTuple

import msgspec
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext, api

import nats
from midgard_services.infra.bus.errors import BusError, bus_errors

PULL_MESSAGES: Final = 512
PULL_BYTES: Final = 2 * 1024 * 1024
PULL_S: Final = 1
SILENCE_S: Final = 2.0
RETRY_S: Final = 0.1
# A cluster may place a consumer on a node that is frozen, so the first tries are short.
CREATION_WAITS_S: Final = (0.5, 0.5, 0.5, 1.0, 2.0)
ABANDONED_AFTER_S: Final = 30

_PULL: Final = msgspec.json.encode(
    {"batch": PULL_MESSAGES, "max_bytes": PULL_BYTES, "expires": PULL_S * 10**9}
)
_TIMED_OUT: Final = "Request Timeout"
_PULL_ENDINGS: Final = (_TIMED_OUT, "Message Size Exceeds MaxBytes", "Batch Completed")
_NO_HEADERS: Final[Mapping[str, str]] = MappingProxyType({})

logger = structlog.get_logger()


class Stored(NamedTuple):
    """A message of a stream.

    `wall_us` is the time at which the broker stored it. `behind` is the number of later messages
    that were waiting when it was delivered.
    """

    sequence: int
    subject: str
    data: bytes
    headers: Mapping[str, str]
    wall_us: int
    behind: int


class Reader:
    def __init__(
        self,
        client: Client,
        jetstream: JetStreamContext,
        stream: str,
        after: int,
        subject: str | None,
    ) -> None:
        self._client = client
        self._jetstream = jetstream
        self._stream = stream
        self._after = after
        self._subject = subject
        self._arrived: list[Stored] = []
        self._wake = asyncio.Event()
        self._delivered = 0
        self._awaited = 0
        self._pending = 0
        self._must_restart = False
        self._waits_s = cycle(CREATION_WAITS_S)

    def interrupt(self) -> None:
        self._must_restart = True
        self._wake.set()

    async def batches(self) -> AsyncGenerator[list[Stored], None]:
        while True:
            try:
                async with aclosing(self._consume()) as batches:
                    async for batch in batches:
                        yield batch
            except (BusError, nats.errors.Error, TimeoutError) as error:
                if self._client.is_closed:
                    raise
                logger.debug("reader_retrying", stream=self._stream, cause=repr(error))
            await asyncio.sleep(RETRY_S)

    async def _consume(self) -> AsyncGenerator[list[Stored], None]:
        if not self._client.is_connected:
            return
        self._arrived, self._delivered, self._awaited, self._must_restart = [], 0, 0, False
        with bus_errors(f"read the stream {self._stream}"):
            wait_s = next(self._waits_s)
            consumer = await self._jetstream.add_consumer(self._stream, self._config(), wait_s)
        self._waits_s = cycle(CREATION_WAITS_S)
        self._pending = consumer.num_pending or 0
        address = f"{self._stream}.{consumer.name}"
        inbox = self._client.new_inbox()
        subscription = await self._client.subscribe(inbox, cb=self._take)
        try:
            if not consumer.num_pending:
                yield []
            while not self._must_restart:
                if not self._awaited:
                    self._awaited = PULL_MESSAGES
                    await self._client.publish(f"$JS.API.CONSUMER.MSG.NEXT.{address}", _PULL, inbox)
                if self._arrived:
                    batch, self._arrived = self._arrived, []
                    self._after = batch[-1].sequence
                    yield batch
                else:
                    self._wake.clear()
                    async with asyncio.timeout(SILENCE_S):
                        await self._wake.wait()
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()
                await self._client.publish(f"$JS.API.CONSUMER.DELETE.{address}", b"", inbox)

    def _config(self) -> api.ConsumerConfig:
        return api.ConsumerConfig(
            deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE,
            opt_start_seq=self._after + 1,
            filter_subject=self._subject,
            ack_policy=api.AckPolicy.NONE,
            mem_storage=True,
            num_replicas=1,
            inactive_threshold=ABANDONED_AFTER_S,
        )

    async def _take(self, message: Msg) -> None:
        self._wake.set()
        headers = message.headers or _NO_HEADERS
        if not message.reply:
            self._awaited = 0
            ending = headers.get("Description")
            # Messages that were reported as pending can expire before they are delivered. A new
            # consumer is then the only way to learn that the reader has caught up.
            is_short = ending == _TIMED_OUT and self._pending > 0
            self._must_restart |= is_short or ending not in _PULL_ENDINGS
            return
        # $JS.ACK.[domain.account.]stream.consumer.deliveries.sequence.delivery.time.pending
        tokens = message.reply.split(".")
        first = 5 if len(tokens) == 9 else 7
        sequence, delivery, time_ns, behind = map(int, tokens[first : first + 4])
        self._must_restart |= delivery != self._delivered + 1
        if not self._must_restart:
            self._delivered, self._pending = delivery, behind
            self._awaited = max(0, self._awaited - 1)
            # A consumer on a replica that is behind starts earlier than it was asked to.
            if sequence > self._after:
                wall_us = time_ns // 1_000
                self._arrived.append(
                    Stored(sequence, message.subject, message.data, headers, wall_us, behind)
                )
