"""The alliances service."""

from typing import Final

from midgard_services.kernel.service import CommandService

SERVICE: Final = CommandService("alliances")
