"""`midgard rebuild`: a world's projection, made again from its log."""

import typer

from midgard_services.cli.source_options import DataOption, NatsOption, WorldOption
from midgard_services.operations.rebuild import rebuild_projection
from midgard_services.operations.sources.projection import describe
from midgard_services.operations.sources.source import Source


def rebuild(data: DataOption = None, nats: NatsOption = None, world: WorldOption = None) -> None:
    """Build a world's projection again. A running world answers its views throughout."""
    view = rebuild_projection(Source.choose(None, data, nats, world))
    typer.echo(f"Rebuilt the projection, up to {describe(view)}.")
