"""The movements service."""

from typing import Final

from midgard_contracts.quotes import TravelQuote
from midgard_services.commands.service import CommandService
from midgard_services.game.movements.travel import quote_travel

SERVICE: Final = CommandService("movements", {TravelQuote: quote_travel})
