"""`midgard prepare`: a world and its streams, on a broker whose services may not make them."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from midgard_services.cli import options
from midgard_services.infra.bus import connect
from midgard_services.operations.sources.source import checked_world
from midgard_services.server.preparing import prepare_broker
from midgard_services.server.settings import OPERATOR_TOKEN_VARIABLE, ServerSettings


def prepare(
    nats: options.NatsOption,
    world: Annotated[str, typer.Option(envvar="MIDGARD_WORLD", help="Made if it is new.")] = "main",
    ruleset: options.RulesetOption = "midgard",
    seed: options.SeedOption = None,
    speed: options.SpeedOption = "1",
    clock: options.ClockOption = options.Clock.WALL,
) -> None:
    """Make a world, and the streams that its services need, on a broker of your own."""
    name = checked_world(world)
    creation = ServerSettings(
        data=Path(),
        ruleset=ruleset,
        seed=options.checked_seed(seed),
        speed_thousandths=options.checked_speed(speed),
        clock=clock.value,
    ).creation()

    async def make() -> bool:
        async with connect(nats, "prepare") as bus:
            token = os.environ.get(OPERATOR_TOKEN_VARIABLE)
            return await prepare_broker(bus, name, creation, token)

    typer.echo(f"The world {name} {'is made' if asyncio.run(make()) else 'was there already'}.")
