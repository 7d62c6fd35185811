"""The combat service: attacks, raids, sieges, conquest, scouting, interception and farm lists."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import combat
from midgard_contracts.quotes import BattleQuote
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService
from midgard_services.game.combat.quotes import quote_battle

SERVICE: Final = CommandService(
    "combat",
    commands=(
        combat.Attack,
        combat.Raid,
        combat.Siege,
        combat.Scout,
        combat.Intercept,
        combat.Conquer,
        combat.SaveFarmList,
        combat.SendFarmList,
        combat.DeleteFarmList,
    ),
    quotes={BattleQuote: quote_battle},
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.combat", handler.take_command, admission)
    add_route(router, "midgard.*.quotes.combat", handler.take_quote, admission)
    return router
