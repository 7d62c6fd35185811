"""The villages service: building, training and the market."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import villages
from midgard_contracts.quotes import BuildingQuote, TrainingQuote
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService
from midgard_services.game.villages.quotes import quote_building, quote_training

SERVICE: Final = CommandService(
    "villages",
    commands=(
        villages.UpgradeBuilding,
        villages.CancelBuild,
        villages.TrainUnits,
        villages.DemolishBuilding,
        villages.CancelTraining,
        villages.DisbandUnits,
        villages.StartVacation,
        villages.EndVacation,
        villages.RenameVillage,
        villages.NoteActivity,
        villages.MakeOffer,
        villages.AcceptOffer,
        villages.WithdrawOffer,
    ),
    quotes={BuildingQuote: quote_building, TrainingQuote: quote_training},
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.villages", handler.take_command, admission)
    add_route(router, "midgard.*.quotes.villages", handler.take_quote, admission)
    return router
