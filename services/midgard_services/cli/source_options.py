"""The options that name where a command reads a world's log from."""

from pathlib import Path
from typing import Annotated

import typer

from midgard_services.operations.sources.source import DEFAULT_WORLD


def _option(name: str, metavar: str, text: str) -> typer.models.OptionInfo:
    # `Source.choose` reads the variables, since it must know which values were typed.
    option: typer.models.OptionInfo = typer.Option(
        f"--{name}",
        metavar=metavar,
        help=f"{text} Or set MIDGARD_{name.upper()}.",
        rich_help_panel="Source",
    )
    return option


LogOption = Annotated[Path | None, _option("log", "FILE", "An archive, plain or gzipped.")]
DataOption = Annotated[Path | None, _option("data", "DIR", "A data folder, running or stopped.")]
NatsOption = Annotated[str | None, _option("nats", "URL", "A NATS server.")]
WorldOption = Annotated[
    str | None, _option("world", "NAME", f"Left out: {DEFAULT_WORLD}, or the only one.")
]
