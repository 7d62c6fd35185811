"""The combat service."""

from typing import Final

from midgard_contracts.quotes import BattleQuote
from midgard_services.commands.service import CommandService
from midgard_services.game.combat.quotes import quote_battle

SERVICE: Final = CommandService("combat", {BattleQuote: quote_battle})
