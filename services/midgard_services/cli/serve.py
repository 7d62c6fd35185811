"""`midgard serve`: everything, with one command."""

from pathlib import Path
from typing import Annotated

import typer

from midgard_services.cli import options
from midgard_services.infra.logging import configure_logging
from midgard_services.operations.sources.source import checked_world
from midgard_services.server import Running, ServerSettings, run_server


def serve(
    data: Annotated[
        Path,
        typer.Option(envvar="MIDGARD_DATA", metavar="DIR", help="Where everything is stored."),
    ],
    port: options.PortOption = 8000,
    host: options.HostOption = "127.0.0.1",
    nats: Annotated[
        str | None,
        typer.Option(envvar="MIDGARD_NATS", metavar="URL", help="A broker, for the private one."),
    ] = None,
    world: Annotated[
        str, typer.Option(envvar="MIDGARD_WORLD", help="Made if it is new, and else resumed.")
    ] = "main",
    ruleset: options.RulesetOption = "midgard",
    seed: options.SeedOption = None,
    speed: options.SpeedOption = "1",
    clock: options.ClockOption = options.Clock.WALL,
    no_rate_limit: options.NoRateLimitOption = False,
    trusted_proxy: options.TrustedProxyOption = None,
    cors_origin: options.CorsOriginOption = None,
    metrics_port: options.MetricsPortOption = None,
    metrics_host: options.MetricsHostOption = "127.0.0.1",
) -> None:
    """Run a world: its broker, services and gateway."""
    configure_logging()
    settings = ServerSettings(
        data=data,
        host=host,
        port=port,
        nats=nats,
        world=checked_world(world),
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
    run_server(settings, alongside=_announce)


async def _announce(running: Running) -> None:
    typer.echo(f"Midgard is ready at {running.address}")
