"""`midgard serve`: the gateway runs in this process, and the broker and services as children."""

import asyncio
import os
import socket
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import httpx
import structlog

from midgard_contracts.records import Order
from midgard_services.feed.stream import FeedStream
from midgard_services.gateway import listen, run_gateway
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus, connect, with_retries
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.metrics import show_free_space
from midgard_services.infra.nats_server import DataFolder, PrivateBroker
from midgard_services.infra.nats_server.feed_broker import FeedBroker
from midgard_services.server.children import child_service
from midgard_services.server.first_world import open_world
from midgard_services.server.lifetime import run_process, until_stopped
from midgard_services.server.scraping import serve_metrics
from midgard_services.server.services import CHILDREN
from midgard_services.server.settings import (
    FIRST_OPERATOR,
    OPERATOR_TOKEN_VARIABLE,
    Running,
    ServerSettings,
)

_READY_POLL_S: Final = 0.05

Prepare = Callable[[Bus], Awaitable[None]]
Alongside = Callable[[Running], Awaitable[None]]

logger = structlog.get_logger()


def run_server(
    settings: ServerSettings, prepare: Prepare | None = None, alongside: Alongside | None = None
) -> None:
    """Run until SIGTERM or SIGINT.

    `prepare` is awaited before the services start, and `alongside` runs once they all work.
    """
    # Validate the settings and take the port first, so that a mistake leaves nothing stored.
    creation = settings.creation()
    folder = DataFolder(settings.data)
    with listen(settings.host, settings.port) as listener, folder.lock():
        run_process(partial(_serve, settings, creation, listener, prepare, alongside))


async def _serve(
    settings: ServerSettings,
    creation: Order,
    listener: socket.socket,
    prepare: Prepare | None,
    alongside: Alongside | None,
    stop: asyncio.Event,
) -> None:
    folder = DataFolder(settings.data)
    token = os.environ.get(OPERATOR_TOKEN_VARIABLE) or folder.operator_token()
    async with AsyncExitStack() as stack:
        sockets = _start_metrics(settings, stack)
        url = settings.nats or (await stack.enter_async_context(PrivateBroker(folder.broker))).url
        bus = await stack.enter_async_context(connect(url, "gateway"))
        async with open_tokens(bus) as tokens:
            await with_retries(partial(tokens.install_operator, FIRST_OPERATOR, token))
        if prepare:
            await until_stopped(stop, prepare(bus))
        if stop.is_set():
            return
        world = await open_world(bus, settings.world, creation)
        environment = {"MIDGARD_NATS": url}
        if settings.feed:
            environment["MIDGARD_FEED_NATS"] = await _open_feed(settings, world, stack)
        for name in _children(settings):
            options = _child_options(settings, world)
            options += ["--metrics-socket", str(sockets[name])] if sockets else []
            await stack.enter_async_context(child_service(name, options, environment))
        async with task_group() as tasks:
            running = Running(_address_of(listener), token)
            tasks.create_task(until_stopped(stop, _once_ready(running, world, alongside)))
            await run_gateway(bus, listener, settings.gateway(), stop)
    logger.info("stopped")


async def _open_feed(settings: ServerSettings, world: str | None, stack: AsyncExitStack) -> str:
    """Give the feed's URL. Its stream is made here, so that it exists once the server is ready."""
    url = settings.feed_nats or (await stack.enter_async_context(FeedBroker(settings.data))).url
    if world:
        async with connect(url, "feed", is_main=False) as bus:
            await with_retries(FeedStream(bus, world).create)
    return url


def _start_metrics(settings: ServerSettings, stack: AsyncExitStack) -> dict[str, Path]:
    """Serve metrics if a port is set. Return the socket on which each child reports its own."""
    if settings.metrics_port is None:
        return {}
    show_free_space(settings.data)
    # A Unix socket's path has a short length limit, which the data folder's path may exceed.
    folder = stack.enter_context(TemporaryDirectory(prefix="midgard-metrics-"))
    sockets = {name: Path(folder, name) for name in _children(settings)}
    host, port = settings.metrics_host, settings.metrics_port
    stack.enter_context(serve_metrics(host, port, "gateway", sockets))
    return sockets


def _children(settings: ServerSettings) -> tuple[str, ...]:
    return ("feed", *CHILDREN) if settings.feed else CHILDREN


def _child_options(settings: ServerSettings, world: str | None) -> list[str]:
    options = ["--data", str(settings.data.absolute())]
    # On a shared broker, run only this world. Other servers may be running the rest.
    options += ["--world", world] if settings.nats and world else []
    if settings.skip_outages_over_s:
        options += ["--skip-outages-over", str(settings.skip_outages_over_s)]
    return options if settings.rate_limit else [*options, "--no-rate-limit"]


def _address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def _once_ready(running: Running, world: str | None, alongside: Alongside | None) -> None:
    probe = f"/readyz?world={world}" if world else "/healthz"
    async with httpx.AsyncClient(base_url=running.address, trust_env=False) as http:
        while True:
            with suppress(httpx.TransportError):
                if (await http.get(probe)).status_code == HTTPStatus.OK:
                    break
            await asyncio.sleep(_READY_POLL_S)
    logger.info("ready", address=running.address)
    if alongside:
        await alongside(running)
