"""`midgard serve`: everything, with one command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from midgard_services.cli import options
from midgard_services.cli.option_groups import with_options
from midgard_services.infra.logging import configure_logging
from midgard_services.operations.sources.source import checked_world
from midgard_services.server.serve import run_server
from midgard_services.server.settings import Running, ServerSettings


@with_options("settings", options.server_options)
def serve(
    *,
    data: Annotated[
        Path,
        typer.Option(envvar="MIDGARD_DATA", metavar="DIR", help="Where everything is stored."),
    ],
    nats: Annotated[
        str | None,
        typer.Option(envvar="MIDGARD_NATS", metavar="URL", help="A broker, for the private one."),
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(
            envvar="MIDGARD_WORLD",
            help="Made if it is new, and else resumed. Left out, a new folder gets `main`.",
        ),
    ] = None,
    feed: Annotated[
        bool,
        typer.Option(
            "--feed",
            envvar="MIDGARD_FEED",
            help="Publish every event on NATS, and write a read-only URL to DIR/feed-url.",
        ),
    ] = False,
    settings: ServerSettings,
) -> None:
    """Run a world: its broker, services and gateway."""
    configure_logging()
    settings = replace(
        settings, data=data, nats=nats, world=None if world is None else checked_world(world)
    )
    settings = replace(settings, feed=feed or bool(settings.feed_nats))
    run_server(settings, alongside=_announce)


async def _announce(running: Running) -> None:
    typer.echo(f"Midgard is ready at {running.address}")
