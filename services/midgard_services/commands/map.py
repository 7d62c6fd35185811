"""The map service: joining a world, founding villages and claiming oases."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import map as world_map
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService

SERVICE: Final = CommandService(
    "map",
    commands=(
        world_map.JoinWorld,
        world_map.FoundVillage,
        world_map.ClaimOasis,
        world_map.ReleaseOasis,
    ),
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.map", handler.take_command, admission)
    return router
