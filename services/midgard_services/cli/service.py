"""`midgard service`: one part of a server, as a process of its own."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from midgard_contracts.decoding import suggest
from midgard_services.cli import options
from midgard_services.infra.logging import configure_logging
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import checked_world
from midgard_services.server.scraping import showing_metrics, telling_parent
from midgard_services.server.services import SERVICES, Service, run_service
from midgard_services.server.settings import ServerSettings


def service(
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
            " is new. Left out: every world, and a resolver makes `main`.",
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
    port: options.PortOption = 8000,
    host: options.HostOption = "127.0.0.1",
    ruleset: options.RulesetOption = "midgard",
    seed: options.SeedOption = None,
    speed: options.SpeedOption = "1",
    clock: options.ClockOption = options.Clock.WALL,
    no_rate_limit: options.NoRateLimitOption = False,
    trusted_proxy: options.TrustedProxyOption = None,
    cors_origin: options.CorsOriginOption = None,
    metrics_port: options.MetricsPortOption = None,
    metrics_host: options.MetricsHostOption = "127.0.0.1",
    metrics_socket: Annotated[Path | None, typer.Option(hidden=True)] = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
) -> None:
    """Run one service alone."""
    if name not in SERVICES:
        raise ToolError(f"There is no service {name!r}. {suggest(name, SERVICES)}")
    configure_logging()
    with ExitStack() as stack:
        if data is None and name == "projector":
            data = Path(stack.enter_context(TemporaryDirectory(prefix="midgard-projector-")))
        settings = ServerSettings(
            data=data or Path(),
            host=host,
            port=port,
            ruleset=ruleset,
            seed=options.checked_seed(seed),
            speed_thousandths=options.checked_speed(speed),
            clock=clock.value,
            rate_limit=not no_rate_limit,
            trusted_proxies=options.checked_proxies(trusted_proxy),
            cors_origins=options.checked_origins(cors_origin),
            metrics_host=metrics_host,
            metrics_port=metrics_port,
        )
        worlds = [checked_world(each) for each in world or ()]
        stack.enter_context(showing_metrics(metrics_host, metrics_port, name, {}))
        if metrics_socket:
            stack.enter_context(telling_parent(metrics_socket))
        run_service(Service(name, nats, settings, worlds, is_child=child))
