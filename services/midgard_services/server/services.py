"""Each part of a server, as `midgard service NAME` runs it.

A part imports what it needs when it starts, so the resolver's process holds no DuckDB or HTTP.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Final

import structlog

from midgard_contracts.commands import COMMANDS_OF
from midgard_services.infra.bus import Bus, connect, with_retries
from midgard_services.infra.nats_server import DataFolder
from midgard_services.infra.worlds import create_world
from midgard_services.server.hosting import host_worlds
from midgard_services.server.lifetime import end_with_parent, run_process, until_stopped
from midgard_services.server.settings import (
    FIRST_OPERATOR,
    OPERATOR_TOKEN_VARIABLE,
    ServerSettings,
)


@dataclass(frozen=True)
class Service:
    """With no `worlds`, it hosts them all. A child of `serve` leaves the setting up to it."""

    name: str
    url: str
    settings: ServerSettings
    worlds: Sequence[str]
    is_child: bool


async def _commands(bus: Bus, part: Service, stop: asyncio.Event) -> None:
    from midgard_services.commands.catalogue import ROUTERS
    from midgard_services.commands.process import run_command_services
    from midgard_services.infra.accounts import open_tokens

    if (token := os.environ.get(OPERATOR_TOKEN_VARIABLE)) and not part.is_child:
        async with open_tokens(bus) as tokens:
            await with_retries(partial(tokens.install_operator, FIRST_OPERATOR, token))
    routers = [each for name, each in ROUTERS.items() if part.name in (name, "commands")]
    running = run_command_services(bus, part.url, routers, part.settings.rate_limit)
    await until_stopped(stop, running)


async def _resolver(bus: Bus, part: Service, stop: asyncio.Event) -> None:
    from midgard_services.resolver.service import run_resolver

    if not part.is_child:
        for world in part.worlds or [part.settings.world]:
            await with_retries(partial(create_world, bus, world, part.settings.creation()))
    await until_stopped(stop, host_worlds(bus, part.worlds, partial(run_resolver, bus)))


async def _projector(bus: Bus, part: Service, stop: asyncio.Event) -> None:
    from midgard_services.projector import run_projector

    async def project(world: str) -> None:
        await run_projector(bus, world, DataFolder(part.settings.data).projections / world)

    await until_stopped(stop, host_worlds(bus, part.worlds, project))


async def _holds(bus: Bus, part: Service, stop: asyncio.Event) -> None:
    from midgard_services.holds.service.process import run_holds_service

    hosting = partial(host_worlds, bus, part.worlds)
    await until_stopped(stop, run_holds_service(bus, hosting, part.settings.rate_limit))


async def _gateway(bus: Bus, part: Service, stop: asyncio.Event) -> None:
    from midgard_services.gateway import listen, run_gateway

    settings = part.settings
    with listen(settings.host, settings.port) as listener:
        await run_gateway(bus, listener, settings.gateway(), stop)


SERVICES: Final[Mapping[str, Callable[[Bus, Service, asyncio.Event], Awaitable[None]]]] = {
    **dict.fromkeys(COMMANDS_OF, _commands),
    "commands": _commands,
    "resolver": _resolver,
    "projector": _projector,
    "holds": _holds,
    "gateway": _gateway,
}

# What `serve` starts. They stop in the opposite order, so the resolver outlasts its askers.
CHILDREN: Final = ("resolver", "projector", "commands", "holds")


def run_service(part: Service) -> None:
    """Run until SIGTERM or SIGINT."""

    async def main(stop: asyncio.Event) -> None:
        if part.is_child:
            end_with_parent()
        async with connect(part.url, part.name) as bus:
            await SERVICES[part.name](bus, part, stop)

    structlog.contextvars.bind_contextvars(service=part.name)
    run_process(main)
