"""Runs the routers of command services. They are stateless, so many copies may run at once."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Final

import structlog
from faststream.nats import NatsBroker
from faststream.nats.security import NatsCredentials, NatsSecurity, NatsUserPassword

from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.order_batcher import ANSWER_WAIT_S
from midgard_services.commands.routing import RouterFactory
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.bus.access import Access
from midgard_services.infra.bus.connection import (
    close_client,
    confirm_subscriptions,
    note_client_error,
)
from midgard_services.infra.bus.watchdog import Watchdog
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.worlds import watch_worlds

_DRAIN_POLL_S: Final = 0.02

logger = structlog.get_logger()


async def run_command_services(
    bus: Bus, url: str, routers: Iterable[RouterFactory], rate_limit: bool
) -> None:
    """Serve every world until cancelled, then answer the requests that were already accepted."""
    async with (
        open_tokens(bus) as tokens,
        watch_worlds(bus) as worlds,
        task_group() as batchers,
        open_faststream(url, "commands") as broker,
    ):
        handler = RequestHandler(bus, tokens, worlds, batchers, rate_limit)
        for make_router in routers:
            broker.include_router(make_router(handler))
        try:
            await broker.start()
            await confirm_subscriptions(await broker.connect())
            logger.info("commands_open")
            await asyncio.Future()
        finally:
            await _drain(broker, handler, bus)


@asynccontextmanager
async def open_faststream(url: str, name: str) -> AsyncIterator[NatsBroker]:
    """A FastStream broker, connected with the same credentials, TLS and watchdog as a `Bus`."""
    access, watchdog = Access.to(url), Watchdog()
    security = NatsSecurity(ssl_context=access.tls) if access.tls else None
    if access.credentials:
        security = NatsCredentials(access.credentials, ssl_context=access.tls)
    elif access.user and access.password:
        security = NatsUserPassword(access.user, access.password, ssl_context=access.tls)
    # FastStream's typed handlers, injection and replies would cost three quarters of the speed.
    broker = NatsBroker(
        **access.options(name),
        security=security,
        error_cb=note_client_error,
        disconnected_cb=watchdog.note_closed,
        apply_types=False,
        logger=None,
    )
    client = await broker.connect()
    async with watchdog.watching(client):
        try:
            yield broker
        finally:
            await close_client(client)


async def _drain(broker: NatsBroker, handler: RequestHandler, bus: Bus) -> None:
    try:
        async with asyncio.timeout(ANSWER_WAIT_S + 1 if bus.connected else 0):
            await broker.stop()
            while handler.unanswered:  # noqa: ASYNC110 (an event would cost every command)
                await asyncio.sleep(_DRAIN_POLL_S)
    except TimeoutError:
        logger.warning("commands_left_unanswered", count=handler.unanswered)
