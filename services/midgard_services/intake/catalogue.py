"""The stateless command services. The holds service takes its commands in its own process."""

from collections.abc import Mapping
from typing import Final

from midgard_services.admin.service import SERVICE as ADMIN
from midgard_services.alliances.service import SERVICE as ALLIANCES
from midgard_services.combat.service import SERVICE as COMBAT
from midgard_services.kernel.service import CommandService
from midgard_services.map.service import SERVICE as MAP
from midgard_services.movements.service import SERVICE as MOVEMENTS
from midgard_services.villages.service import SERVICE as VILLAGES

COMMAND_SERVICES: Final[Mapping[str, CommandService]] = {
    service.name: service for service in (VILLAGES, MOVEMENTS, COMBAT, MAP, ALLIANCES, ADMIN)
}
