"""Runs command services on FastStream. They are stateless, and copies share the requests."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Final

import structlog
from faststream.nats import NatsBroker
from faststream.nats.security import NatsCredentials, NatsSecurity, NatsUserPassword
from nats.aio.msg import Msg

from midgard_contracts.wire import commands_subject, quotes_subject
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.order_batcher import ANSWER_WAIT_S
from midgard_services.commands.service import CommandService
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.bus.access import Access
from midgard_services.infra.bus.backlog import backlog_of
from midgard_services.infra.bus.connection import note_client_error
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.worlds import watch_worlds

# Beyond these the client drops requests, whose senders time out and ask again.
MAX_QUEUED_REQUESTS: Final = 20_000
MAX_QUEUED_BYTES: Final = 32 * 1024 * 1024
_DRAIN_POLL_S: Final = 0.02

logger = structlog.get_logger()


async def run_command_services(
    bus: Bus, url: str, services: Iterable[CommandService], rate_limit: bool
) -> None:
    """Take commands and quotes for every world until cancelled, then answer what was taken."""
    broker = open_faststream(url, "commands")
    async with open_tokens(bus) as tokens, watch_worlds(bus) as worlds, task_group() as batchers:
        handler = RequestHandler(bus, tokens, worlds, batchers, rate_limit)
        for service in services:
            admission = Admission(service)
            _route(broker, commands_subject("*", service.name), handler.take_command, admission)
            _route(broker, quotes_subject("*", service.name), handler.take_quote, admission)
        try:
            await broker.start()
            logger.info("commands_open")
            await asyncio.Future()
        finally:
            await _drain(broker, handler, bus)


def open_faststream(url: str, name: str) -> NatsBroker:
    """A broker that will connect as `connect` does."""
    access = Access.to(url)
    security = NatsSecurity(ssl_context=access.tls) if access.tls else None
    if access.credentials:
        security = NatsCredentials(access.credentials, ssl_context=access.tls)
    elif access.user and access.password:
        security = NatsUserPassword(access.user, access.password, ssl_context=access.tls)
    # FastStream's typed handlers, injection and replies would cost three quarters of the speed.
    return NatsBroker(
        **access.options(name),
        security=security,
        error_cb=note_client_error,
        apply_types=False,
        logger=None,
    )


def _route(
    broker: NatsBroker,
    subject: str,
    take: Callable[[Admission, Msg], Awaitable[None]],
    admission: Admission,
) -> None:
    subscriber = broker.subscriber(
        subject,
        queue=admission.service.name,
        no_reply=True,
        decoder=_whole_message,
        pending_msgs_limit=MAX_QUEUED_REQUESTS,
        pending_bytes_limit=MAX_QUEUED_BYTES,
    )

    @subscriber
    async def handle(first: Any) -> None:
        """FastStream's way to a handler costs more than a command's, so all that wait share one."""
        subscription = subscriber.subscription
        await take(admission, first)
        for message in backlog_of(subscription) if subscription else ():
            await take(admission, message)


async def _whole_message(message: Any) -> Any:
    """The answer comes later, from the desk, so a handler needs the subject to reply to."""
    return message.raw_message


async def _drain(broker: NatsBroker, handler: RequestHandler, bus: Bus) -> None:
    try:
        async with asyncio.timeout(ANSWER_WAIT_S + 1 if bus.connected else 0):
            await broker.stop()
            while handler.unanswered:  # noqa: ASYNC110 (an event would cost every command)
                await asyncio.sleep(_DRAIN_POLL_S)
    except TimeoutError:
        logger.warning("commands_left_unanswered", count=handler.unanswered)
