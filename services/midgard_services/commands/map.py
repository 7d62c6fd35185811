"""The map service."""

from typing import Final

from midgard_services.commands.service import CommandService

SERVICE: Final = CommandService("map")
