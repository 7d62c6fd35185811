"""`midgard service`: one service of a server, as a process of its own."""

from pathlib import Path
from typing import Annotated

import typer

from midgard_contracts.decoding import suggest
from midgard_services.cli import options
from midgard_services.cli.option_groups import with_options
from midgard_services.infra.logging import configure_logging
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import checked_world
from midgard_services.server.services import SERVICES, Service, run_service
from midgard_services.server.settings import ServerSettings


@with_options("settings", options.server_options)
def service(
    *,
    name: Annotated[
        str,
        typer.Argument(help=f"One of {', '.join(SERVICES)}. `commands` is all command services."),
    ],
    nats: options.NatsOption,
    world: Annotated[
        list[str] | None,
        typer.Option(
            envvar="MIDGARD_WORLD",
            help="Resolve or project only this world; may be repeated. A resolver makes it if it"
            " is new. Left out: every world, and a new broker gets `main`.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            envvar="MIDGARD_DATA",
            metavar="DIR",
            help="Where a projector keeps its files. Left out, it builds them at each start.",
        ),
    ] = None,
    settings: ServerSettings,
    metrics_socket: Annotated[Path | None, typer.Option(hidden=True)] = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
) -> None:
    """Run one service alone."""
    if name not in SERVICES:
        raise ToolError(f"There is no service {name!r}. {suggest(name, SERVICES)}")
    configure_logging()
    worlds = [checked_world(each) for each in world or ()]
    run_service(Service(name, nats, settings, worlds, is_child=child), data, metrics_socket)
