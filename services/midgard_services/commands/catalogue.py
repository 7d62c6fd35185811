"""The stateless command services, by name. The holds service runs in a process of its own."""

from collections.abc import Mapping
from typing import Final

from midgard_services.commands import admin, alliances, combat, movements, villages
from midgard_services.commands import map as world_map
from midgard_services.commands.routing import RouterFactory
from midgard_services.commands.service import CommandService

_MODULES: Final = (villages, movements, combat, world_map, alliances, admin)

COMMAND_SERVICES: Final[Mapping[str, CommandService]] = {
    module.SERVICE.name: module.SERVICE for module in _MODULES
}
ROUTERS: Final[Mapping[str, RouterFactory]] = {
    module.SERVICE.name: module.make_router for module in _MODULES
}
