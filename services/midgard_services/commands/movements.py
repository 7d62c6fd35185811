"""The movements service: reinforcements, shipments and the recall of marches."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import movements
from midgard_contracts.quotes import InterceptionQuote, TravelQuote
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService
from midgard_services.game.movements.pursuit import quote_interception
from midgard_services.game.movements.travel import quote_travel

SERVICE: Final = CommandService(
    "movements",
    commands=(
        movements.Reinforce,
        movements.RecallMarch,
        movements.WithdrawUnits,
        movements.DismissGuests,
        movements.SendResources,
    ),
    quotes={TravelQuote: quote_travel, InterceptionQuote: quote_interception},
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.movements", handler.take_command, admission)
    add_route(router, "midgard.*.quotes.movements", handler.take_quote, admission)
    return router
