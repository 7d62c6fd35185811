"""Builds a world's projection again from its log, whether the world is running or stopped."""

import asyncio
import secrets

from midgard_contracts.errors import ProblemError
from midgard_contracts.views import View
from midgard_services.infra.bus import NoResponderError
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.projection import ask_projector_when_ready, reach
from midgard_services.operations.sources.source import Source


def rebuild_projection(source: Source) -> View:
    if source.log:
        raise ToolError("An archive has no projection to rebuild. Give --data DIR or --nats URL.")
    try:
        return asyncio.run(_rebuild(source))
    except ProblemError as error:
        raise ToolError(error.problem.detail) from None


async def _rebuild(source: Source) -> View:
    rebuild_id = secrets.token_hex(8)
    async with reach(source) as reached:
        if reached.folder and reached.is_stopped:
            from midgard_services.projector.offline import rebuild_stopped

            return await rebuild_stopped(reached.bus, reached.world, reached.folder)
        try:
            return await ask_projector_when_ready(
                reached, lambda analyst: analyst.rebuild(rebuild_id)
            )
        except NoResponderError:
            cause = f"No projector serves the world {reached.world}."
            raise ToolError(f"{cause} Start one, or name a stopped folder with --data.") from None
