"""The stateless command services. The holds service takes its commands in its own process."""

from collections.abc import Mapping
from typing import Final

from midgard_services.commands.admin import SERVICE as ADMIN
from midgard_services.commands.alliances import SERVICE as ALLIANCES
from midgard_services.commands.combat import SERVICE as COMBAT
from midgard_services.commands.map import SERVICE as MAP
from midgard_services.commands.movements import SERVICE as MOVEMENTS
from midgard_services.commands.service import CommandService
from midgard_services.commands.villages import SERVICE as VILLAGES

COMMAND_SERVICES: Final[Mapping[str, CommandService]] = {
    service.name: service for service in (VILLAGES, MOVEMENTS, COMBAT, MAP, ALLIANCES, ADMIN)
}
