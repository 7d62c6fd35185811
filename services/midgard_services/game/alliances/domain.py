"""The rules of alliances."""

from typing import Final

from midgard_contracts.commands import alliances
from midgard_contracts.events.alliances import DiplomacyChanged, MemberJoined, MemberLeft
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.events.oases import OasisClaimed
from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.events.villages import VillageLost
from midgard_services.game.alliances import (
    founding,
    joining,
    leaving,
    news,
    plans,
    roles,
    timetable,
    treaties,
)
from midgard_services.game.kernel.domain import Domain

DOMAIN: Final = Domain(
    orders={
        alliances.FoundAlliance: founding.found_alliance,
        alliances.DescribeAlliance: founding.describe_alliance,
        alliances.InvitePlayer: joining.invite_player,
        alliances.WithdrawInvitation: joining.withdraw_invitation,
        alliances.AcceptInvitation: joining.accept_invitation,
        alliances.DeclineInvitation: joining.decline_invitation,
        alliances.ApplyToAlliance: joining.apply_to_alliance,
        alliances.WithdrawApplication: joining.withdraw_application,
        alliances.AcceptApplication: joining.accept_application,
        alliances.DeclineApplication: joining.decline_application,
        alliances.LeaveAlliance: leaving.leave_alliance,
        alliances.ExpelMember: leaving.expel_member,
        alliances.DissolveAlliance: leaving.dissolve_alliance,
        alliances.SetRole: roles.set_role,
        alliances.HandOverLead: roles.hand_over_lead,
        alliances.ProposeTreaty: treaties.propose_treaty,
        alliances.AcceptTreaty: treaties.accept_treaty,
        alliances.DeclineTreaty: treaties.decline_treaty,
        alliances.WithdrawProposal: treaties.withdraw_proposal,
        alliances.EndTreaty: treaties.end_treaty,
        alliances.DeclareWar: treaties.declare_war,
        alliances.PlanAttack: plans.plan_attack,
        alliances.CancelPlan: plans.cancel_plan,
        alliances.CancelTimedMarch: timetable.cancel_timed_march,
    },
    due={
        "succession": roles.review_jarl,
        "treaty_end": treaties.notice_runs_out,
        "sighting": news.sight_enemy,
    },
    sequels=(
        (MemberJoined, news.watch_new_member),
        (MemberJoined, roles.crown_newcomer_if_leaderless),
        (MemberLeft, leaving.part_garrisons_of_leaver),
        (DiplomacyChanged, leaving.part_garrisons_of_former_allies),
        (DiplomacyChanged, news.watch_new_enemies),
        (MarchStarted, news.tell_of_march),
        (OasisClaimed, news.tell_of_oasis),
        (VillageLost, news.tell_of_lost_village),
        (VillageLost, timetable.fail_with_village),
        (PlayerRetired, joining.drop_pending_on_retiring),
        (PlayerRetired, leaving.leave_on_retiring),
    ),
)
