"""`midgard prepare`: a world and its streams, on a broker whose services may not make them."""

import asyncio
from typing import Annotated

import typer

from midgard_services.cli import options
from midgard_services.cli.option_groups import with_options
from midgard_services.operations.sources.source import checked_world
from midgard_services.server.preparing import prepare_url
from midgard_services.server.settings import ServerSettings


@with_options("settings", options.new_world_options)
def prepare(
    *,
    nats: options.NatsOption,
    world: Annotated[
        str | None,
        typer.Option(
            envvar="MIDGARD_WORLD", help="Made if it is new. Left out, a new broker gets `main`."
        ),
    ] = None,
    settings: ServerSettings,
) -> None:
    """Make a world, and the streams that its services need, on a broker of your own."""
    named = None if world is None else checked_world(world)
    name, is_new = asyncio.run(prepare_url(nats, named, settings.creation()))
    if name is None:
        typer.echo("Every world has been retired. Make the next with `midgard admin create`.")
    else:
        typer.echo(f"The world {name} {'is made' if is_new else 'was there already'}.")
