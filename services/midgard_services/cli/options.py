"""The options that `serve` and `service` share."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from midgard_contracts.wire import WORLD_NAME_PATTERN
from midgard_services.cli.failure import CliError
from midgard_services.resolver.genesis import SEED_BITS, parse_speed

_NEW_WORLD = "For a new world"


class Clock(StrEnum):
    WALL = "wall"
    MANUAL = "manual"


HostOption = Annotated[str, typer.Option(envvar="MIDGARD_HOST", help="The address to listen on.")]
PortOption = Annotated[
    int, typer.Option(envvar="MIDGARD_PORT", min=0, max=65_535, help="0 takes any free port.")
]
NoRateLimitOption = Annotated[
    bool,
    typer.Option(
        "--no-rate-limit", envvar="MIDGARD_NO_RATE_LIMIT", help="For tests and benchmarks."
    ),
]
RulesetOption = Annotated[
    str,
    typer.Option(
        envvar="MIDGARD_RULESET", help="midgard, classic or a file.", rich_help_panel=_NEW_WORLD
    ),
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


def checked_world(name: str) -> str:
    if not re.fullmatch(WORLD_NAME_PATTERN, name):
        raise CliError(
            f"{name!r} is not a world's name, which is up to 40 small letters, digits, - and _,"
            " and begins with a letter or digit."
        )
    return name


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not 0 <= seed < 2**SEED_BITS:
        raise CliError(f"--seed must be from 0 to 2^{SEED_BITS} - 1.")
    return seed


def checked_speed(text: str) -> int:
    try:
        return parse_speed(text)
    except ValueError as error:
        raise CliError(f"--speed is {text!r}, but {error}.") from None
