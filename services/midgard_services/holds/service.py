"""The holds service."""

from typing import Final

from midgard_services.kernel.service import CommandService

SERVICE: Final = CommandService("holds")
