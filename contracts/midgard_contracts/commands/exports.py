"""What `midgard_contracts.commands` exports. `deploy/generate` writes this file."""

# ruff: noqa: I001

from midgard_contracts.commands.alliances import AcceptApplication
from midgard_contracts.commands.alliances import AcceptInvitation
from midgard_contracts.commands.villages import AcceptOffer
from midgard_contracts.commands.alliances import AcceptTreaty
from midgard_contracts.commands.admin import ActivateRuleset
from midgard_contracts.commands.admin import AdvanceClock
from midgard_contracts.commands.alliances import ApplyToAlliance
from midgard_contracts.commands.combat import Attack
from midgard_contracts.commands.admin import BanPlayer
from midgard_contracts.commands.admin import BeginEpoch
from midgard_contracts.commands.admin import BreakUpAlliance
from midgard_contracts.commands.villages import CancelBuild
from midgard_contracts.commands.alliances import CancelPlan
from midgard_contracts.commands.alliances import CancelTimedMarch
from midgard_contracts.commands.villages import CancelTraining
from midgard_contracts.commands.map import ClaimOasis
from midgard_contracts.commands.combat import Conquer
from midgard_contracts.commands.alliances import Contingent
from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.commands.alliances import DeclareWar
from midgard_contracts.commands.alliances import DeclineApplication
from midgard_contracts.commands.alliances import DeclineInvitation
from midgard_contracts.commands.alliances import DeclineTreaty
from midgard_contracts.commands.combat import DeleteFarmList
from midgard_contracts.commands.villages import DemolishBuilding
from midgard_contracts.commands.base import Departure
from midgard_contracts.commands.alliances import DescribeAlliance
from midgard_contracts.commands.villages import DisbandUnits
from midgard_contracts.commands.movements import DismissGuests
from midgard_contracts.commands.alliances import DissolveAlliance
from midgard_contracts.commands.holds import EndHold
from midgard_contracts.commands.admin import EndRound
from midgard_contracts.commands.alliances import EndTreaty
from midgard_contracts.commands.villages import EndVacation
from midgard_contracts.commands.admin import ErasePlayer
from midgard_contracts.commands.alliances import ExpelMember
from midgard_contracts.commands.combat import FarmTarget
from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.commands.holds import FoundHold
from midgard_contracts.commands.map import FoundVillage
from midgard_contracts.commands.admin import GrantResources
from midgard_contracts.commands.admin import GrantUnits
from midgard_contracts.commands.admin import GrantVillage
from midgard_contracts.commands.alliances import HandOverLead
from midgard_contracts.commands.combat import Intercept
from midgard_contracts.commands.alliances import InvitePlayer
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.commands.alliances import LeaveAlliance
from midgard_contracts.commands.villages import MakeOffer
from midgard_contracts.commands.admin import ModeratorCommand
from midgard_contracts.commands.admin import MutePlayer
from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.commands.admin import NotePasswordReset
from midgard_contracts.commands.admin import NoteStaffToken
from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.commands.admin import PauseWorld
from midgard_contracts.commands.holds import PayTribute
from midgard_contracts.commands.alliances import PlanAttack
from midgard_contracts.commands.alliances import ProposeTreaty
from midgard_contracts.commands.combat import Raid
from midgard_contracts.commands.movements import RecallMarch
from midgard_contracts.commands.movements import Reinforce
from midgard_contracts.commands.map import ReleaseOasis
from midgard_contracts.commands.admin import RenamePlayer
from midgard_contracts.commands.villages import RenameVillage
from midgard_contracts.commands.admin import ResumeWorld
from midgard_contracts.commands.admin import RetryDue
from midgard_contracts.commands.admin import ReviseRules
from midgard_contracts.commands.combat import SaveFarmList
from midgard_contracts.commands.combat import Scout
from midgard_contracts.commands.combat import SendFarmList
from midgard_contracts.commands.movements import SendResources
from midgard_contracts.commands.base import SendUnits
from midgard_contracts.commands.admin import SetAllianceName
from midgard_contracts.commands.admin import SetBuilding
from midgard_contracts.commands.admin import SetInvitations
from midgard_contracts.commands.admin import SetRegistration
from midgard_contracts.commands.alliances import SetRole
from midgard_contracts.commands.admin import SetSpeed
from midgard_contracts.commands.admin import SetStart
from midgard_contracts.commands.admin import SetVillageName
from midgard_contracts.commands.combat import Siege
from midgard_contracts.commands.admin import SkipOutage
from midgard_contracts.commands.villages import StartVacation
from midgard_contracts.commands.holds import StepHold
from midgard_contracts.commands.admin import TakeResources
from midgard_contracts.commands.admin import TakeUnits
from midgard_contracts.commands.villages import TrainUnits
from midgard_contracts.commands.admin import UnbanPlayer
from midgard_contracts.commands.base import UnitsDeparture
from midgard_contracts.commands.admin import UnmutePlayer
from midgard_contracts.commands.villages import UpgradeBuilding
from midgard_contracts.commands.alliances import WithdrawApplication
from midgard_contracts.commands.alliances import WithdrawInvitation
from midgard_contracts.commands.villages import WithdrawOffer
from midgard_contracts.commands.alliances import WithdrawProposal
from midgard_contracts.commands.movements import WithdrawUnits

__all__ = [
    "AcceptApplication",
    "AcceptInvitation",
    "AcceptOffer",
    "AcceptTreaty",
    "ActivateRuleset",
    "AdvanceClock",
    "ApplyToAlliance",
    "Attack",
    "BanPlayer",
    "BeginEpoch",
    "BreakUpAlliance",
    "CancelBuild",
    "CancelPlan",
    "CancelTimedMarch",
    "CancelTraining",
    "ClaimOasis",
    "Conquer",
    "Contingent",
    "CreateWorld",
    "DeclareWar",
    "DeclineApplication",
    "DeclineInvitation",
    "DeclineTreaty",
    "DeleteFarmList",
    "DemolishBuilding",
    "Departure",
    "DescribeAlliance",
    "DisbandUnits",
    "DismissGuests",
    "DissolveAlliance",
    "EndHold",
    "EndRound",
    "EndTreaty",
    "EndVacation",
    "ErasePlayer",
    "ExpelMember",
    "FarmTarget",
    "FoundAlliance",
    "FoundHold",
    "FoundVillage",
    "GrantResources",
    "GrantUnits",
    "GrantVillage",
    "HandOverLead",
    "Intercept",
    "InvitePlayer",
    "JoinWorld",
    "LeaveAlliance",
    "MakeOffer",
    "ModeratorCommand",
    "MutePlayer",
    "NoteActivity",
    "NotePasswordReset",
    "NoteStaffToken",
    "OperatorCommand",
    "PauseWorld",
    "PayTribute",
    "PlanAttack",
    "ProposeTreaty",
    "Raid",
    "RecallMarch",
    "Reinforce",
    "ReleaseOasis",
    "RenamePlayer",
    "RenameVillage",
    "ResumeWorld",
    "RetryDue",
    "ReviseRules",
    "SaveFarmList",
    "Scout",
    "SendFarmList",
    "SendResources",
    "SendUnits",
    "SetAllianceName",
    "SetBuilding",
    "SetInvitations",
    "SetRegistration",
    "SetRole",
    "SetSpeed",
    "SetStart",
    "SetVillageName",
    "Siege",
    "SkipOutage",
    "StartVacation",
    "StepHold",
    "TakeResources",
    "TakeUnits",
    "TrainUnits",
    "UnbanPlayer",
    "UnitsDeparture",
    "UnmutePlayer",
    "UpgradeBuilding",
    "WithdrawApplication",
    "WithdrawInvitation",
    "WithdrawOffer",
    "WithdrawProposal",
    "WithdrawUnits",
]
