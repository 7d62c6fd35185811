"""The villages service."""

from typing import Final

from midgard_contracts.quotes import BuildingQuote, TrainingQuote
from midgard_services.commands.service import CommandService
from midgard_services.game.villages.quotes import quote_building, quote_training

SERVICE: Final = CommandService(
    "villages", {BuildingQuote: quote_building, TrainingQuote: quote_training}
)
