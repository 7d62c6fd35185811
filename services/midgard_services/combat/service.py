"""The combat service."""

from typing import Final

from midgard_contracts.quotes import BattleQuote
from midgard_services.combat.quotes import quote_battle
from midgard_services.kernel.service import CommandService

SERVICE: Final = CommandService("combat", {BattleQuote: quote_battle})
