"""One connection to NATS, with requests whose answers may be of any size."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import count
from typing import Final

import anyio
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg

import nats
from midgard_services.infra import metrics
from midgard_services.infra.bus.access import Access
from midgard_services.infra.bus.errors import (
    AwayError,
    BusError,
    NoAnswerError,
    NoResponderError,
    bus_errors,
)
from midgard_services.infra.bus.server_info import check_version, read_server_info
from midgard_services.infra.bus.streams import Streams
from midgard_services.infra.bus.watchdog import Watchdog
from midgard_services.infra.wall_clock import system_wall_us

REQUEST_TIMEOUT_S: Final = 10.0
CONNECT_TIMEOUT_S: Final = 5.0
# NATS takes 1 MiB in a message by default, headers included.
MAX_MESSAGE_BYTES: Final = 768 * 1024
MAX_HANDLING: Final = 4_096
_MORE: Final = "Midgard-More"
_QUEUE: Final = "midgard"
# A requester chooses the subject for its reply. Replies to these prefixes are dropped, or a
# requester could use the responder's permissions to write to a log or a bucket.
_PROTECTED_PREFIXES: Final = ("midgard.", "$", "store.")

Handler = Callable[[bytes], Awaitable[bytes]]

logger = structlog.get_logger()


class Bus:
    """`wall_us` reads this process's clock."""

    def __init__(self, client: Client, wall_us: Callable[[], int] = system_wall_us) -> None:
        self.client = client
        self.wall_us = wall_us
        self.streams = Streams(client)
        self._inbox = ""
        self._numbers = count()
        self._pending: dict[str, tuple[asyncio.Future[bytes], list[bytes]]] = {}

    @property
    def connected(self) -> bool:
        return self.client.is_connected

    async def listen(self) -> None:
        """Subscribe to replies. Call it after connecting, when the client knows its inbox."""
        self._inbox = self.client.new_inbox()
        await self.client.subscribe(f"{self._inbox}.*", cb=self._take_answer)

    async def publish(self, subject: str, data: bytes) -> None:
        """Send with no promise of delivery."""
        try:
            await self.client.publish(subject, data)
        except nats.errors.Error as error:
            logger.warning("message_dropped", cause=str(error))

    async def reply(self, subject: str, data: bytes) -> None:
        """Publish to a subject that a requester chose, unless it is one of the protected ones."""
        if subject and not subject.startswith(_PROTECTED_PREFIXES):
            await self.publish(subject, data)

    async def request(
        self, subject: str, data: bytes, timeout_s: float = REQUEST_TIMEOUT_S
    ) -> bytes:
        if not self.client.is_connected:
            raise AwayError
        loop = asyncio.get_running_loop()
        reply, answer = f"{self._inbox}.{next(self._numbers)}", loop.create_future()
        self._pending[reply] = (answer, [])
        timer = loop.call_later(timeout_s, _time_out, answer, subject, timeout_s)
        try:
            await self.client.publish(subject, data, reply)
            whole: bytes = await answer
            return whole
        except nats.errors.Error as error:
            raise NoResponderError(f"The request cannot be sent: {error}.") from None
        finally:
            timer.cancel()
            del self._pending[reply]

    @asynccontextmanager
    async def serve(self, subject: str, handler: Handler) -> AsyncIterator[None]:
        """Answer requests concurrently, in a queue group with the service's other copies."""
        room = asyncio.Semaphore(MAX_HANDLING)
        handling: set[asyncio.Task[None]] = set()

        async def handle(message: Msg) -> None:
            try:
                await self._answer(message.reply, await handler(message.data))
            except Exception:
                logger.exception("request_failed", subject=subject)
            finally:
                room.release()

        async def take(message: Msg) -> None:
            await room.acquire()
            task = asyncio.create_task(handle(message))
            handling.add(task)
            task.add_done_callback(handling.discard)

        async with self.subscribe(subject, take, _QUEUE):
            try:
                yield
            finally:
                for task in handling:
                    task.cancel()

    @asynccontextmanager
    async def subscribe(
        self, subject: str, take: Callable[[Msg], Awaitable[None]], queue: str = ""
    ) -> AsyncIterator[None]:
        subscription = await self.client.subscribe(subject, queue, take)
        try:
            await confirm_subscriptions(self.client)
            yield
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def _answer(self, reply: str, data: bytes) -> None:
        if not reply or reply.startswith(_PROTECTED_PREFIXES):
            return
        starts = range(0, len(data) or 1, MAX_MESSAGE_BYTES)
        for start in starts:
            headers = None if start == starts[-1] else {_MORE: "1"}
            await self.client.publish(reply, data[start : start + MAX_MESSAGE_BYTES], "", headers)

    async def _take_answer(self, message: Msg) -> None:
        pending = self._pending.get(message.subject)
        if pending is None or pending[0].done():
            return
        answer, parts = pending
        parts.append(message.data)
        if not message.headers:
            answer.set_result(b"".join(parts))
        elif _MORE not in message.headers:
            answer.set_exception(NoResponderError("The service that answers this is not running."))


async def confirm_subscriptions(client: Client) -> None:
    """Wait until the server knows of them. If it is away, it learns of them on the reconnect."""
    with suppress(BusError), bus_errors("subscribe"):
        # nats-py writes a ping ahead of what it has queued, so only the second one follows it.
        await client.flush()
        await client.flush()


def _time_out(answer: asyncio.Future[bytes], subject: str, timeout_s: float) -> None:
    if not answer.done():
        answer.set_exception(NoAnswerError(f"{subject} gave no answer in {timeout_s:g} s."))


async def note_client_error(error: Exception) -> None:
    # Reconnecting fails five times a second during an outage, which `broker_away` already reports.
    note = logger.debug if isinstance(error, OSError) else logger.warning
    note("broker_error", cause=repr(error))


@asynccontextmanager
async def connect(url: str, name: str, is_main: bool = True) -> AsyncIterator[Bus]:
    """Connect for the length of the block.

    `url` may list a cluster's servers, separated by commas. It may contain a password, so never log
    it. The metrics show the state of the connection that `is_main`.
    """
    client = Client()
    bus, watchdog = Bus(client), Watchdog()
    errors: list[Exception] = []

    async def note_error(error: Exception) -> None:
        # A server that refuses us gives its reason and then hangs up. Keep the reason, and not the
        # connection reset that follows it.
        if not (errors and isinstance(error, ConnectionResetError | BrokenPipeError)):
            errors[:] = [error]
        await note_client_error(error)

    async def note_away() -> None:
        await watchdog.note_closed()
        if not client.is_closed:
            logger.warning("broker_away")

    async def note_back() -> None:
        logger.info("broker_back")
        bus.streams.restart_readers()

    access = Access.to(url)
    async with watchdog.watching(client), AsyncExitStack() as stack:
        try:
            # nats-py retries without limit and can swallow a cancellation. anyio's timeout cancels
            # again until the call ends.
            with anyio.fail_after(CONNECT_TIMEOUT_S):
                await client.connect(
                    **access.options(name),
                    user=access.user,
                    password=access.password,
                    user_credentials=access.credentials,
                    tls=access.tls,
                    error_cb=note_error,
                    disconnected_cb=note_away,
                    reconnected_cb=note_back,
                )
                stack.push_async_callback(close_client, client)
                server = await read_server_info(client)
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = str(errors[0] if errors else error) or "no answer"
            raise BusError(
                f"Cannot connect to NATS: {cause}. Check the URL, and that it runs."
            ) from None
        check_version(server)
        bus.streams.clustered = bool(server.cluster)
        if is_main:
            metrics.BROKER_CONNECTED.set_function(lambda: client.is_connected)
        await bus.listen()
        yield bus


async def close_client(client: Client) -> None:
    with suppress(nats.errors.Error, OSError, RuntimeError):
        await client.close()
