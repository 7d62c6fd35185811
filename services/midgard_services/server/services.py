"""Each service of a server, as `midgard service NAME` runs it.

A service imports what it needs only when it starts, so that the resolver's process, for example,
loads neither DuckDB nor the HTTP server.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import structlog

from midgard_contracts.commands import COMMANDS_OF
from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, connect, with_retries
from midgard_services.infra.metrics import show_free_space
from midgard_services.infra.nats_server import DataFolder
from midgard_services.server.first_world import open_world
from midgard_services.server.hosting import host_worlds
from midgard_services.server.lifetime import end_with_parent, run_process, until_stopped
from midgard_services.server.scraping import report_metrics_to_parent, serve_metrics
from midgard_services.server.settings import (
    FIRST_OPERATOR,
    OPERATOR_TOKEN_VARIABLE,
    ServerSettings,
)


@dataclass(frozen=True)
class Service:
    """One service to run. With no `worlds`, it hosts them all.

    A child of `serve` creates no world and installs no token, because its parent has done both.
    """

    name: str
    url: str
    settings: ServerSettings
    worlds: Sequence[str]
    is_child: bool


async def _commands(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.commands.catalogue import ROUTERS
    from midgard_services.commands.process import run_command_services
    from midgard_services.infra.accounts import open_tokens

    if (token := os.environ.get(OPERATOR_TOKEN_VARIABLE)) and not service.is_child:
        async with open_tokens(bus) as tokens:
            await with_retries(partial(tokens.install_operator, FIRST_OPERATOR, token))
    routers = [each for name, each in ROUTERS.items() if service.name in (name, "commands")]
    running = run_command_services(bus, service.url, routers, service.settings.rate_limit)
    await until_stopped(stop, running)


async def _resolver(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.resolver.service import run_resolver

    if not service.is_child:
        for world in service.worlds or (service.settings.world,):
            await open_world(bus, world, service.settings.creation())
    resolve = partial(run_resolver, bus, skip_outages_over_s=service.settings.skip_outages_over_s)
    await until_stopped(stop, host_worlds(bus, service.worlds, resolve))


async def _projector(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.projector import run_projector

    folder = DataFolder(service.settings.data)

    async def project(world: str) -> None:
        await run_projector(bus, world, folder.projections / world)

    await until_stopped(stop, host_worlds(bus, service.worlds, project, folder.remove_projection))


async def _holds(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.holds.service.process import run_holds_service

    hosting = partial(host_worlds, bus, service.worlds)
    await until_stopped(stop, run_holds_service(bus, hosting, service.settings.rate_limit))


async def _feed(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.feed.publisher import run_feed
    from midgard_services.feed.stream import FeedStream

    url, loop = service.settings.feed_nats or service.url, asyncio.get_running_loop()
    async with connect(url, "feed") as feed_bus:
        metrics.BROKER_CONNECTED.set_function(lambda: bus.connected and feed_bus.connected)

        def remove(world: str) -> None:
            deleting = with_retries(FeedStream(feed_bus, world).delete)
            asyncio.run_coroutine_threadsafe(deleting, loop).result()

        publish = partial(run_feed, bus, feed_bus)
        await until_stopped(stop, host_worlds(bus, service.worlds, publish, remove))


async def _gateway(bus: Bus, service: Service, stop: asyncio.Event) -> None:
    from midgard_services.gateway import listen, run_gateway

    settings = service.settings
    with listen(settings.host, settings.port) as listener:
        await run_gateway(bus, listener, settings.gateway(), stop)


SERVICES: Final[Mapping[str, Callable[[Bus, Service, asyncio.Event], Awaitable[None]]]] = {
    **dict.fromkeys(COMMANDS_OF, _commands),
    "commands": _commands,
    "resolver": _resolver,
    "projector": _projector,
    "holds": _holds,
    "gateway": _gateway,
    "feed": _feed,
}

# The services that `serve` starts. They stop in the opposite order, so the resolver can still
# answer the command services while they shut down.
CHILDREN: Final = ("resolver", "projector", "commands", "holds")


def run_service(service: Service, data: Path | None, metrics_socket: Path | None) -> None:
    """Run until SIGTERM or SIGINT. With no `data`, a projector uses a temporary folder."""
    with ExitStack() as stack:
        if data is None and service.name == "projector":
            data = Path(stack.enter_context(TemporaryDirectory(prefix="midgard-projector-")))
        settings = replace(service.settings, data=data or Path())
        host, port = settings.metrics_host, settings.metrics_port
        stack.enter_context(serve_metrics(host, port, service.name, {}))
        if data and not service.is_child:
            show_free_space(data)
        if metrics_socket:
            stack.enter_context(report_metrics_to_parent(metrics_socket))
        _run(replace(service, settings=settings))


def _run(service: Service) -> None:

    async def main(stop: asyncio.Event) -> None:
        if service.is_child:
            end_with_parent()
        async with connect(service.url, service.name) as bus:
            await SERVICES[service.name](bus, service, stop)

    structlog.contextvars.bind_contextvars(service=service.name)
    run_process(main)
