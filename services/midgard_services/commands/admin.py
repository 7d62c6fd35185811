"""The admin service: the commands that only staff may give."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import admin
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService

SERVICE: Final = CommandService(
    "admin",
    commands=(
        admin.AdvanceClock,
        admin.PauseWorld,
        admin.ResumeWorld,
        admin.SetSpeed,
        admin.GrantVillage,
        admin.GrantResources,
        admin.GrantUnits,
        admin.SetBuilding,
        admin.TakeResources,
        admin.TakeUnits,
        admin.BanPlayer,
        admin.UnbanPlayer,
        admin.ErasePlayer,
        admin.ActivateRuleset,
        admin.RetryDue,
        admin.MutePlayer,
        admin.UnmutePlayer,
        admin.RenamePlayer,
        admin.SetVillageName,
        admin.SetAllianceName,
        admin.BreakUpAlliance,
        admin.SetStart,
        admin.SetRegistration,
        admin.SetInvitations,
        admin.EndRound,
        admin.NotePasswordReset,
        admin.NoteStaffToken,
        admin.NoteLogKey,
    ),
    for_operators=True,
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.admin", handler.take_command, admission)
    return router
