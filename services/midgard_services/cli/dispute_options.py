"""What the commands that answer disputes share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Final

import typer

from midgard_contracts.values import MAX_ID
from midgard_contracts.visibility import Viewer
from midgard_services.infra.history.steps import OPERATOR, Names
from midgard_services.operations.audit.snapshots import default_folder
from midgard_services.operations.disputes.moments import END, START, Moment
from midgard_services.operations.disputes.players import find_player
from midgard_services.operations.disputes.timeline import Period, Timeline
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.reading import open_logs, world_lines
from midgard_services.operations.sources.source import Source

MAX_LIMIT: Final = 10_000


def moment_option(name: str, text: str) -> typer.models.OptionInfo:
    forms = 'A position, a game time ("day 12 08:30") or a date (UTC, unless it has a zone).'
    option: typer.models.OptionInfo = typer.Option(name, metavar="WHEN", help=f"{text} {forms}")
    return option


AtOption = Annotated[str | None, moment_option("--at", "The moment, or else the log's end.")]
FromOption = Annotated[str | None, moment_option("--from", "Where to begin.")]
ToOption = Annotated[str | None, moment_option("--to", "Where to end.")]
PlayerOption = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="A player's name or id.")
]
AsPlayerOption = Annotated[
    str | None,
    typer.Option("--as-player", metavar="NAME", help="Show only what this player may know."),
]
VillageOption = Annotated[
    int | None, typer.Option("--village", metavar="ID", min=1, max=MAX_ID, help="A village's id.")
]


def moment_of(at: str | None) -> Moment:
    return END if at is None else Moment.parse(at)


def period_of(start: str | None, end: str | None) -> Period:
    return Period(START if start is None else Moment.parse(start), moment_of(end))


def viewer_of(names: Names, as_player: str | None) -> Viewer:
    return OPERATOR if as_player is None else Viewer(find_player(names, as_player))


def require_one(options: dict[str, object], or_none: bool = False) -> None:
    given = sum(value is not None for value in options.values())
    if given > 1 or not (given or or_none):
        *others, last = options
        raise ToolError(f"Give {'only ' if given else ''}one of {', '.join(others)} and {last}.")


@contextmanager
def open_timeline(source: Source) -> Iterator[Timeline]:
    with open_logs(source) as logs:
        yield Timeline(partial(world_lines, logs, "Reading"), default_folder())
