"""Wires the holds service together."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import Final, get_args

import structlog

from midgard_contracts.commands.holds import HoldsCommand
from midgard_contracts.holds.wire import holds_subject, host_subject
from midgard_contracts.state.entities import Charter
from midgard_contracts.wire import commands_subject
from midgard_services.commands.admission import Admission
from midgard_services.commands.service import CommandService
from midgard_services.holds.service.context import Context
from midgard_services.holds.service.handler import HoldsHandler
from midgard_services.holds.service.host import Host
from midgard_services.holds.service.orphans import OrphanFinder
from midgard_services.holds.service.world_follower import WorldFollower
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.infra.worlds import watch_worlds

SERVICE: Final = CommandService("holds", commands=get_args(HoldsCommand))

# Calls the given function with the name of each world that this process hosts.
Hosting = Callable[[Callable[[str], Awaitable[None]]], Awaitable[None]]

logger = structlog.get_logger()


async def run_holds_service(bus: Bus, host_worlds: Hosting, rate_limit: bool) -> None:
    """Admit commands for holds and run the holds of every hosted world, until cancelled."""
    async with open_tokens(bus) as tokens, watch_worlds(bus) as worlds, task_group() as batchers:
        handler = HoldsHandler(bus, tokens, worlds, batchers, rate_limit)
        take = partial(handler.take_command, Admission(SERVICE))

        async def run(world: str) -> None:
            commands = bus.subscribe(commands_subject(world, SERVICE.name), take, SERVICE.name)
            await run_holds(bus, world, once_ready=commands)

        await host_worlds(run)


async def run_holds(
    bus: Bus,
    world: str,
    wall_us: Callable[[], int] = system_wall_us,
    once_ready: AbstractAsyncContextManager[None] | None = None,
) -> None:
    """Be one host of a world's holds, until cancelled.

    `once_ready` is entered when the host has caught up with the world and can answer.
    """
    logs = HoldLogs(bus, world)
    await logs.create()
    context = Context(bus, world, await WorldFollower.load(bus, world), logs, wall_us)
    async with task_group() as tasks:
        host = Host(context, tasks)
        orphans = OrphanFinder(context, host)

        def on_change(charter: Charter | None) -> None:
            host.wake(charter)
            if charter:
                orphans.suspect(charter.id)

        tasks.create_task(context.follower.follow(on_change))
        await context.follower.catch_up(wait_s=None)
        async with (
            bus.serve(host_subject(world, host.name), host.take_forwarded),
            bus.serve(holds_subject(world), host.take),
            once_ready or nullcontext(),
        ):
            logger.info("commands_open", host=host.name)
            tasks.create_task(orphans.run())
            await asyncio.Future()
