"""`midgard rebuild`: a world's projection, made again from its log."""

import asyncio
import secrets

import typer

from midgard_contracts.errors import ProblemError
from midgard_contracts.views import View
from midgard_services.cli.source_options import DataOption, NatsOption, WorldOption
from midgard_services.infra.bus import NoResponderError
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.projection import describe, insist, reach
from midgard_services.operations.sources.source import Source


def rebuild(data: DataOption = None, nats: NatsOption = None, world: WorldOption = None) -> None:
    """Build a world's projection again. A running world answers its views throughout."""
    source = Source.choose(None, data, nats, world)
    if source.log:
        raise ToolError("An archive has no projection to rebuild. Give --data DIR or --nats URL.")
    try:
        view = asyncio.run(_rebuild(source))
    except ProblemError as error:
        raise ToolError(error.problem.detail) from None
    typer.echo(f"Rebuilt the projection, up to {describe(view)}.")


async def _rebuild(source: Source) -> View:
    rebuild_id = secrets.token_hex(8)
    async with reach(source) as reached:
        if reached.folder and reached.is_stopped:
            from midgard_services.projector.offline import rebuild_stopped

            return await rebuild_stopped(reached.bus, reached.world, reached.folder)
        try:
            return await insist(reached, lambda analyst: analyst.rebuild(rebuild_id))
        except NoResponderError:
            cause = f"No projector serves the world {reached.world}."
            raise ToolError(f"{cause} Start one, or name a stopped folder with --data.") from None
