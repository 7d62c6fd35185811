"""What `midgard_contracts.events` exports. `deploy/generate` writes this file."""

# ruff: noqa: I001

from midgard_contracts.events.players import AggressionNoted
from midgard_contracts.events.alliances import AllianceDescribed
from midgard_contracts.events.alliances import AllianceDissolved
from midgard_contracts.events.alliances import AllianceFounded
from midgard_contracts.events.alliances import AllianceNews
from midgard_contracts.events.alliances import AllianceRenamed
from midgard_contracts.events.alliances import ApplicationChanged
from midgard_contracts.events.alliances import AttackPlanned
from midgard_contracts.events.players import BanChanged
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.combat import Bombardment
from midgard_contracts.events.villages import BuildEnded
from midgard_contracts.events.villages import BuildQueued
from midgard_contracts.events.villages import BuildStarted
from midgard_contracts.events.villages import BuildingChanged
from midgard_contracts.events.villages import BuildingDemolished
from midgard_contracts.events.oases import ClaimFailed
from midgard_contracts.events.world import ClockSet
from midgard_contracts.events.combat import Damage
from midgard_contracts.events.alliances import DiplomacyChanged
from midgard_contracts.events.world import DueUnparked
from midgard_contracts.events.villages import EconomyChanged
from midgard_contracts.events.alliances import EnemySighted
from midgard_contracts.events.world import EpochBegun
from midgard_contracts.events.base import Event
from midgard_contracts.events.villages import FamineStruck
from midgard_contracts.events.farm_lists import FarmListDeleted
from midgard_contracts.events.farm_lists import FarmListSaved
from midgard_contracts.events.farm_lists import FarmListSent
from midgard_contracts.events.combat import Force
from midgard_contracts.events.marches import GarrisonEnded
from midgard_contracts.events.marches import GarrisonEvent
from midgard_contracts.events.marches import GarrisonFormed
from midgard_contracts.events.holds import HoldEnded
from midgard_contracts.events.holds import HoldFounded
from midgard_contracts.events.holds import HoldRulesRevised
from midgard_contracts.events.alliances import InvitationChanged
from midgard_contracts.events.world import InvitationsChanged
from midgard_contracts.events.oases import LoyaltyLowered
from midgard_contracts.events.combat import LoyaltySwayed
from midgard_contracts.events.marches import MarchEnded
from midgard_contracts.events.marches import MarchEvent
from midgard_contracts.events.alliances import MarchNews
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.events.marches import MarchThwarted
from midgard_contracts.events.marches import MarchTurned
from midgard_contracts.events.alliances import MemberAttacked
from midgard_contracts.events.alliances import MemberJoined
from midgard_contracts.events.alliances import MemberLeft
from midgard_contracts.events.alliances import MemberLostVillage
from midgard_contracts.events.alliances import MemberTookOasis
from midgard_contracts.events.players import MuteChanged
from midgard_contracts.events.alliances import NoticeGiven
from midgard_contracts.events.world import NpcPlan
from midgard_contracts.events.oases import OasisClaimed
from midgard_contracts.events.oases import OasisLooted
from midgard_contracts.events.oases import OasisLost
from midgard_contracts.events.world import OasisPlan
from midgard_contracts.events.oases import OasisReleased
from midgard_contracts.events.combat import Odds
from midgard_contracts.events.trade import OfferEnded
from midgard_contracts.events.trade import OfferMade
from midgard_contracts.events.base import OwnEvent
from midgard_contracts.events.players import PasswordWasReset
from midgard_contracts.events.alliances import PlanCancelled
from midgard_contracts.events.alliances import PlannedMarch
from midgard_contracts.events.players import PlayerErased
from midgard_contracts.events.players import PlayerJoined
from midgard_contracts.events.players import PlayerRenamed
from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.events.players import PointsScored
from midgard_contracts.events.alliances import ProposalChanged
from midgard_contracts.events.base import PublicEvent
from midgard_contracts.events.world import RegistrationSet
from midgard_contracts.events.base import ReportEvent
from midgard_contracts.events.trade import ResourcesDelivered
from midgard_contracts.events.books import ResourcesMoved
from midgard_contracts.events.alliances import RoleChanged
from midgard_contracts.events.world import RoundEnded
from midgard_contracts.events.world import RoundWon
from midgard_contracts.events.world import RulesRevised
from midgard_contracts.events.world import RulesetActivated
from midgard_contracts.events.world import RulesetAnnounced
from midgard_contracts.events.players import ShieldEnded
from midgard_contracts.events.trade import ShipmentCounted
from midgard_contracts.events.farm_lists import SkippedTarget
from midgard_contracts.events.world import StartSet
from midgard_contracts.events.books import StockSettled
from midgard_contracts.events.books import StoreOverflowed
from midgard_contracts.events.marches import StrikeCounted
from midgard_contracts.events.timetable import TimedMarchCancelled
from midgard_contracts.events.timetable import TimedMarchFailed
from midgard_contracts.events.timetable import TimedMarchLeft
from midgard_contracts.events.timetable import TimedMarchSet
from midgard_contracts.events.world import TimerSet
from midgard_contracts.events.villages import TrainingCancelled
from midgard_contracts.events.villages import TrainingQueued
from midgard_contracts.events.villages import TrainingRescheduled
from midgard_contracts.events.books import Transfer
from midgard_contracts.events.holds import TributePaid
from midgard_contracts.events.villages import UnitTrained
from midgard_contracts.events.villages import UnitsDisbanded
from midgard_contracts.events.books import UnitsMoved
from midgard_contracts.events.villages import UpkeepChanged
from midgard_contracts.events.players import VacationChanged
from midgard_contracts.events.combat import VillageConquered
from midgard_contracts.events.villages import VillageFounded
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.events.villages import VillageLoyaltySet
from midgard_contracts.events.villages import VillageRenamed
from midgard_contracts.events.combat import VillageScouted
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.events.combat import YggdrasilAbandoned
from midgard_contracts.events.combat import YggdrasilHeld

__all__ = [
    "AggressionNoted",
    "AllianceDescribed",
    "AllianceDissolved",
    "AllianceFounded",
    "AllianceNews",
    "AllianceRenamed",
    "ApplicationChanged",
    "AttackPlanned",
    "BanChanged",
    "BattleFought",
    "Bombardment",
    "BuildEnded",
    "BuildQueued",
    "BuildStarted",
    "BuildingChanged",
    "BuildingDemolished",
    "ClaimFailed",
    "ClockSet",
    "Damage",
    "DiplomacyChanged",
    "DueUnparked",
    "EconomyChanged",
    "EnemySighted",
    "EpochBegun",
    "Event",
    "FamineStruck",
    "FarmListDeleted",
    "FarmListSaved",
    "FarmListSent",
    "Force",
    "GarrisonEnded",
    "GarrisonEvent",
    "GarrisonFormed",
    "HoldEnded",
    "HoldFounded",
    "HoldRulesRevised",
    "InvitationChanged",
    "InvitationsChanged",
    "LoyaltyLowered",
    "LoyaltySwayed",
    "MarchEnded",
    "MarchEvent",
    "MarchNews",
    "MarchStarted",
    "MarchThwarted",
    "MarchTurned",
    "MemberAttacked",
    "MemberJoined",
    "MemberLeft",
    "MemberLostVillage",
    "MemberTookOasis",
    "MuteChanged",
    "NoticeGiven",
    "NpcPlan",
    "OasisClaimed",
    "OasisLooted",
    "OasisLost",
    "OasisPlan",
    "OasisReleased",
    "Odds",
    "OfferEnded",
    "OfferMade",
    "OwnEvent",
    "PasswordWasReset",
    "PlanCancelled",
    "PlannedMarch",
    "PlayerErased",
    "PlayerJoined",
    "PlayerRenamed",
    "PlayerRetired",
    "PointsScored",
    "ProposalChanged",
    "PublicEvent",
    "RegistrationSet",
    "ReportEvent",
    "ResourcesDelivered",
    "ResourcesMoved",
    "RoleChanged",
    "RoundEnded",
    "RoundWon",
    "RulesRevised",
    "RulesetActivated",
    "RulesetAnnounced",
    "ShieldEnded",
    "ShipmentCounted",
    "SkippedTarget",
    "StartSet",
    "StockSettled",
    "StoreOverflowed",
    "StrikeCounted",
    "TimedMarchCancelled",
    "TimedMarchFailed",
    "TimedMarchLeft",
    "TimedMarchSet",
    "TimerSet",
    "TrainingCancelled",
    "TrainingQueued",
    "TrainingRescheduled",
    "Transfer",
    "TributePaid",
    "UnitTrained",
    "UnitsDisbanded",
    "UnitsMoved",
    "UpkeepChanged",
    "VacationChanged",
    "VillageConquered",
    "VillageFounded",
    "VillageLost",
    "VillageLoyaltySet",
    "VillageRenamed",
    "VillageScouted",
    "WorldCreated",
    "YggdrasilAbandoned",
    "YggdrasilHeld",
]
