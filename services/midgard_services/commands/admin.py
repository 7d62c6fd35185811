"""The admin service."""

from typing import Final

from midgard_services.commands.service import CommandService

SERVICE: Final = CommandService("admin", for_operators=True)
