"""The alliances service: membership, roles and treaties."""

from typing import Final

from faststream.nats import NatsRouter

from midgard_contracts.commands import alliances
from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.routing import add_route
from midgard_services.commands.service import CommandService

SERVICE: Final = CommandService(
    "alliances",
    commands=(
        alliances.FoundAlliance,
        alliances.DescribeAlliance,
        alliances.DissolveAlliance,
        alliances.InvitePlayer,
        alliances.WithdrawInvitation,
        alliances.AcceptInvitation,
        alliances.DeclineInvitation,
        alliances.ApplyToAlliance,
        alliances.WithdrawApplication,
        alliances.AcceptApplication,
        alliances.DeclineApplication,
        alliances.LeaveAlliance,
        alliances.ExpelMember,
        alliances.SetRole,
        alliances.HandOverLead,
        alliances.ProposeTreaty,
        alliances.AcceptTreaty,
        alliances.DeclineTreaty,
        alliances.WithdrawProposal,
        alliances.EndTreaty,
        alliances.DeclareWar,
        alliances.PlanAttack,
        alliances.CancelPlan,
        alliances.CancelTimedMarch,
    ),
)


def make_router(handler: RequestHandler) -> NatsRouter:
    router, admission = NatsRouter(), Admission(SERVICE)
    add_route(router, "midgard.*.commands.alliances", handler.take_command, admission)
    return router
