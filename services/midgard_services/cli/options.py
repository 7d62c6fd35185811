"""The options of the commands that run a server or create a world."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from midgard_contracts.ruleset.files import BUILT_IN
from midgard_services.cli.option_groups import with_options
from midgard_services.game.genesis import SEED_BITS, parse_speed
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import Moment
from midgard_services.operations.errors import ToolError
from midgard_services.server.settings import ServerSettings

# A resolver takes about this long to replace another, which is no outage.
LEAST_OUTAGE_S = 10
_NEW_WORLD = "For a new world"


class Clock(StrEnum):
    WALL = "wall"
    MANUAL = "manual"


class Registration(StrEnum):
    OPEN = "open"
    INVITATION = "invitation"
    CLOSED = "closed"


HostOption = Annotated[str, typer.Option(envvar="MIDGARD_HOST", help="The address to listen on.")]
PortOption = Annotated[
    int, typer.Option(envvar="MIDGARD_PORT", min=0, max=65_535, help="0 takes any free port.")
]
NatsOption = Annotated[
    str, typer.Option(envvar="MIDGARD_NATS", metavar="URL", help="A cluster's go between commas.")
]
FeedNatsOption = Annotated[
    str | None,
    typer.Option(
        envvar="MIDGARD_FEED_NATS",
        metavar="URL",
        help="Publish the event feed on this broker, or as this user.",
    ),
]
TrustedProxyOption = Annotated[
    list[str] | None,
    typer.Option(
        envvar="MIDGARD_TRUSTED_PROXY",
        metavar="ADDRESS",
        help="An address or network whose X-Forwarded-For is believed; may be repeated.",
    ),
]
CorsOriginOption = Annotated[
    list[str] | None,
    typer.Option(
        envvar="MIDGARD_CORS_ORIGIN",
        metavar="ORIGIN",
        help="A site whose pages may call the API, or * for all; may be repeated.",
    ),
]
MetricsPortOption = Annotated[
    int | None,
    typer.Option(
        envvar="MIDGARD_METRICS_PORT",
        min=0,
        max=65_535,
        help="Show Prometheus metrics on this port. Left out, they are not shown.",
    ),
]
MetricsHostOption = Annotated[
    str, typer.Option(envvar="MIDGARD_METRICS_HOST", help="The address to show them on.")
]
NoRateLimitOption = Annotated[
    bool,
    typer.Option(
        "--no-rate-limit", envvar="MIDGARD_NO_RATE_LIMIT", help="For tests and benchmarks."
    ),
]
SkipOutagesOption = Annotated[
    int | None,
    typer.Option(
        envvar="MIDGARD_SKIP_OUTAGES_OVER",
        metavar="SECONDS",
        min=LEAST_OUTAGE_S,
        help="Stand the game's clock still through any longer outage. Left out, it runs on.",
    ),
]
RULESET_HELP = f"{', '.join(BUILT_IN)} or a ruleset file."
RulesetOption = Annotated[
    str, typer.Option(envvar="MIDGARD_RULESET", help=RULESET_HELP, rich_help_panel=_NEW_WORLD)
]
SeedOption = Annotated[
    int | None,
    typer.Option(
        envvar="MIDGARD_SEED",
        help="Makes the map and the dice. Secret and random if left out.",
        rich_help_panel=_NEW_WORLD,
    ),
]
SpeedOption = Annotated[
    str,
    typer.Option(
        envvar="MIDGARD_SPEED",
        metavar="X",
        help="Game time to real time.",
        rich_help_panel=_NEW_WORLD,
    ),
]
ClockOption = Annotated[
    Clock,
    typer.Option(
        envvar="MIDGARD_CLOCK",
        help="A manual clock moves only by `advance_clock`.",
        rich_help_panel=_NEW_WORLD,
    ),
]
StartsOption = Annotated[
    str | None,
    typer.Option(
        envvar="MIDGARD_STARTS",
        metavar="DATE",
        help='When the round starts, such as "2027-03-01 18:00", in UTC unless it has an offset.',
        rich_help_panel=_NEW_WORLD,
    ),
]
RegistrationOption = Annotated[
    Registration,
    typer.Option(envvar="MIDGARD_REGISTRATION", help="Who may join.", rich_help_panel=_NEW_WORLD),
]
ReservedNameOption = Annotated[
    list[str] | None,
    typer.Option(
        envvar="MIDGARD_RESERVED_NAME",
        metavar="NAME",
        help="A name that nobody may sign up under, or imitate; may be repeated.",
    ),
]


def new_world_options(
    ruleset: RulesetOption = "midgard",
    seed: SeedOption = None,
    speed: SpeedOption = "1",
    clock: ClockOption = Clock.WALL,
    starts: StartsOption = None,
    registration: RegistrationOption = Registration.OPEN,
) -> ServerSettings:
    """The options of every command that may create a world."""
    if starts and clock is Clock.MANUAL:
        raise ToolError("--starts needs a wall clock. Leave out --clock manual.")
    return ServerSettings(
        ruleset=ruleset,
        seed=checked_seed(seed),
        speed_thousandths=checked_speed(speed),
        clock=clock.value,
        starts_us=checked_date(starts) if starts else 0,
        registration=registration.value,
    )


@with_options("new_world", new_world_options)
def server_options(
    *,
    port: PortOption = 8000,
    host: HostOption = "127.0.0.1",
    new_world: ServerSettings,
    no_rate_limit: NoRateLimitOption = False,
    trusted_proxy: TrustedProxyOption = None,
    cors_origin: CorsOriginOption = None,
    reserved_name: ReservedNameOption = None,
    metrics_port: MetricsPortOption = None,
    metrics_host: MetricsHostOption = "127.0.0.1",
    skip_outages_over: SkipOutagesOption = None,
    feed_nats: FeedNatsOption = None,
) -> ServerSettings:
    """The options that `serve` and `service` share."""
    return replace(
        new_world,
        host=host,
        port=port,
        rate_limit=not no_rate_limit,
        trusted_proxies=checked_proxies(trusted_proxy),
        cors_origins=checked_origins(cors_origin),
        reserved_names=tuple(reserved_name or ()),
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        skip_outages_over_s=skip_outages_over,
        feed_nats=feed_nats,
    )


def checked_proxies(given: list[str] | None) -> tuple[str, ...]:
    try:
        return tuple(str(ipaddress.ip_network(each)) for each in given or ())
    except ValueError as error:
        raise ToolError(f"--trusted-proxy must be like 10.0.0.1 or 10.0.0.0/8: {error}.") from None


def checked_origins(given: list[str] | None) -> tuple[str, ...]:
    for origin in given or ():
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*A-Z]+", origin):
            raise ToolError(
                f"--cors-origin is {origin!r}, but it must be * or like https://play.example,"
                " in small letters and with no path."
            )
    return tuple(given or ())


def checked_date(text: str) -> int:
    """Microseconds since 1970."""
    with suppress(DisputeError):
        if (moment := Moment.parse(text)).scale == "wall_us" and moment.value > 0:
            return moment.value
    raise ToolError(f'{text!r} is not a date. Type one like "2027-03-01 18:00+01:00".')


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not 0 <= seed < 2**SEED_BITS:
        raise ToolError(f"--seed must be from 0 to 2^{SEED_BITS} - 1.")
    return seed


def checked_speed(text: str) -> int:
    try:
        return parse_speed(text)
    except ValueError as error:
        raise ToolError(f"--speed is {text!r}, but {error}.") from None
