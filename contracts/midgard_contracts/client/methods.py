"""A method for each command and view. `deploy/generate` writes this file."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from typing import Any, Literal, TypeVar

from midgard_contracts.alliance_views import (
    AllianceEntry,
    AllianceQuery,
    AlliancesQuery,
    AlliancesView,
    AllianceView,
    MembershipQuery,
    MembershipView,
    MembersQuery,
    MembersView,
    MemberView,
    PendingQuery,
    PendingView,
    PlansQuery,
    PlansView,
    TimedMarchesQuery,
    TimedMarchesView,
    TimedMarchView,
)
from midgard_contracts.chat import ChatQuery, ChatView, NoticesView, RoomQuery
from midgard_contracts.commands.admin import (
    ActivateRuleset,
    AdvanceClock,
    BanPlayer,
    BreakUpAlliance,
    EndRound,
    ErasePlayer,
    GrantResources,
    GrantUnits,
    GrantVillage,
    MutePlayer,
    NoteLogKey,
    NotePasswordReset,
    NoteStaffToken,
    PauseWorld,
    RenamePlayer,
    ResumeWorld,
    RetryDue,
    SetAllianceName,
    SetBuilding,
    SetInvitations,
    SetRegistration,
    SetSpeed,
    SetStart,
    SetVillageName,
    TakeResources,
    TakeUnits,
    UnbanPlayer,
    UnmutePlayer,
)
from midgard_contracts.commands.alliances import (
    AcceptApplication,
    AcceptInvitation,
    AcceptTreaty,
    ApplyToAlliance,
    CancelPlan,
    CancelTimedMarch,
    Contingent,
    DeclareWar,
    DeclineApplication,
    DeclineInvitation,
    DeclineTreaty,
    DescribeAlliance,
    DissolveAlliance,
    EndTreaty,
    ExpelMember,
    FoundAlliance,
    HandOverLead,
    InvitePlayer,
    LeaveAlliance,
    PlanAttack,
    ProposeTreaty,
    SetRole,
    WithdrawApplication,
    WithdrawInvitation,
    WithdrawProposal,
)
from midgard_contracts.commands.base import Command
from midgard_contracts.commands.combat import (
    Attack,
    Conquer,
    DeleteFarmList,
    FarmTarget,
    Intercept,
    Raid,
    SaveFarmList,
    Scout,
    SendFarmList,
    Siege,
)
from midgard_contracts.commands.holds import FoundHold, StepHold
from midgard_contracts.commands.map import ClaimOasis, FoundVillage, JoinWorld, ReleaseOasis
from midgard_contracts.commands.movements import (
    DismissGuests,
    RecallMarch,
    Reinforce,
    SendResources,
    WithdrawUnits,
)
from midgard_contracts.commands.villages import (
    AcceptOffer,
    CancelBuild,
    CancelTraining,
    DemolishBuilding,
    DisbandUnits,
    EndVacation,
    MakeOffer,
    NoteActivity,
    RenameVillage,
    StartVacation,
    TrainUnits,
    UpgradeBuilding,
    WithdrawOffer,
)
from midgard_contracts.complaints import ComplaintsQuery, ComplaintsView
from midgard_contracts.history import BattleQuery, HistoryQuery, HistoryView
from midgard_contracts.holds.answers import (
    ChoicesQuery,
    ChoicesView,
    HoldEntry,
    HoldQuery,
    HoldReceipt,
    HoldsQuery,
    HoldsView,
    HoldView,
    PlacementQuery,
    PlacementView,
)
from midgard_contracts.holds.commands import (
    ImproveBuilding,
    PauseHold,
    PlaceBuilding,
    PostBounty,
    RaiseBounty,
    ResearchSkill,
    ResumeHold,
    WithdrawBounty,
)
from midgard_contracts.mail import AnnouncementsQuery, AnnouncementsView, MailQuery, MailView
from midgard_contracts.rounds import Results, ResultsQuery
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views import PagedQuery, Query, Receipt
from midgard_contracts.views.leaderboards import LeaderboardQuery, LeaderboardRow, LeaderboardView
from midgard_contracts.views.map import AtlasQuery, AtlasView, MapQuery, MapView
from midgard_contracts.views.marches import MarchesQuery, MarchesView, MarchView
from midgard_contracts.views.market import OffersQuery, OffersView, OfferView
from midgard_contracts.views.named_atlas import NamedAtlasQuery, NamedAtlasView
from midgard_contracts.views.players import (
    PlayerQuery,
    PlayerView,
    ProfileQuery,
    ProfileView,
    SearchQuery,
    SearchView,
)
from midgard_contracts.views.reports import (
    ExplanationQuery,
    ExplanationView,
    Report,
    ReportsQuery,
    ReportsView,
)
from midgard_contracts.views.staff_actions import StaffAction, StaffActionsQuery, StaffActionsView
from midgard_contracts.views.targets import FarmListsQuery, FarmListsView, TargetQuery, TargetView
from midgard_contracts.views.villages import VillageQuery, VillagesQuery, VillagesView, VillageView
from midgard_contracts.views.world import RulesetQuery, RulesetView, WorldQuery, WorldView

T = TypeVar("T")


class Methods(ABC):
    @abstractmethod
    async def _command(self, command: Command, receipt: type[T]) -> T: ...

    @abstractmethod
    async def _view(self, path: str, query: Query, shape: type[T]) -> T: ...

    @abstractmethod
    def _rows(
        self, path: str, query: PagedQuery, shape: type[Any], field: str
    ) -> AsyncGenerator[Any]: ...

    async def found_alliance(self, *, name: str, tag: str) -> Receipt:
        """Found an alliance, and be its jarl."""
        return await self._command(FoundAlliance(name=name, tag=tag), Receipt)

    async def describe_alliance(self, *, description: str) -> Receipt:
        """Set the text on the alliance's public page."""
        return await self._command(DescribeAlliance(description=description), Receipt)

    async def dissolve_alliance(self) -> Receipt:
        """End the alliance, and all its treaties."""
        return await self._command(DissolveAlliance(), Receipt)

    async def invite_player(self, *, player: int) -> Receipt:
        """Ask a player to join."""
        return await self._command(InvitePlayer(player=player), Receipt)

    async def withdraw_invitation(self, *, player: int) -> Receipt:
        """Take back the alliance's invitation."""
        return await self._command(WithdrawInvitation(player=player), Receipt)

    async def accept_invitation(self, *, alliance: int) -> Receipt:
        """Join an alliance that has invited the sender."""
        return await self._command(AcceptInvitation(alliance=alliance), Receipt)

    async def decline_invitation(self, *, alliance: int) -> Receipt:
        """Turn down an alliance's invitation."""
        return await self._command(DeclineInvitation(alliance=alliance), Receipt)

    async def apply_to_alliance(self, *, alliance: int) -> Receipt:
        """Ask to join."""
        return await self._command(ApplyToAlliance(alliance=alliance), Receipt)

    async def withdraw_application(self, *, alliance: int) -> Receipt:
        """Take back one's own application."""
        return await self._command(WithdrawApplication(alliance=alliance), Receipt)

    async def accept_application(self, *, player: int) -> Receipt:
        """Take in a player who has applied."""
        return await self._command(AcceptApplication(player=player), Receipt)

    async def decline_application(self, *, player: int) -> Receipt:
        """Turn down a player's application."""
        return await self._command(DeclineApplication(player=player), Receipt)

    async def leave_alliance(self) -> Receipt:
        """Leave. An alliance whose last member leaves is dissolved."""
        return await self._command(LeaveAlliance(), Receipt)

    async def expel_member(self, *, player: int) -> Receipt:
        """Put out a member of a lower rank."""
        return await self._command(ExpelMember(player=player), Receipt)

    async def set_role(self, *, player: int, role: Literal["thane", "hirdman", "karl"]) -> Receipt:
        """Give a member of a lower rank another role below one's own."""
        return await self._command(SetRole(player=player, role=role), Receipt)

    async def hand_over_lead(self, *, player: int) -> Receipt:
        """Make a member jarl, and take the role that they had."""
        return await self._command(HandOverLead(player=player), Receipt)

    async def propose_treaty(
        self, *, alliance: int, state: Literal["ally", "pact", "neutral"]
    ) -> Receipt:
        """Offer another alliance a treaty. `neutral` offers an enemy peace."""
        return await self._command(ProposeTreaty(alliance=alliance, state=state), Receipt)

    async def accept_treaty(
        self, *, alliance: int, state: Literal["ally", "pact", "neutral"]
    ) -> Receipt:
        """Accept a proposal, provided that it is still for this `state`."""
        return await self._command(AcceptTreaty(alliance=alliance, state=state), Receipt)

    async def decline_treaty(self, *, alliance: int) -> Receipt:
        """Turn down another alliance's proposal."""
        return await self._command(DeclineTreaty(alliance=alliance), Receipt)

    async def withdraw_proposal(self, *, alliance: int) -> Receipt:
        """Take back one's own proposal."""
        return await self._command(WithdrawProposal(alliance=alliance), Receipt)

    async def end_treaty(self, *, alliance: int) -> Receipt:
        """Give an ally or a pact's partner notice, after which both are neutral."""
        return await self._command(EndTreaty(alliance=alliance), Receipt)

    async def declare_war(self, *, alliance: int) -> Receipt:
        """Become enemies: at once if neutral, and else after the treaty's notice."""
        return await self._command(DeclareWar(alliance=alliance), Receipt)

    async def plan_attack(
        self, *, x: int, y: int, arrive_at_ms: int, members: tuple[Contingent, ...]
    ) -> Receipt:
        """Tell members when to leave so as to arrive together. A plan sends nobody's units."""
        return await self._command(
            PlanAttack(x=x, y=y, arrive_at_ms=arrive_at_ms, members=members), Receipt
        )

    async def cancel_plan(self, *, plan: int) -> Receipt:
        """Drop an attack plan. Marches that members have ordered stand."""
        return await self._command(CancelPlan(plan=plan), Receipt)

    async def cancel_timed_march(self, *, march: int) -> Receipt:
        """Call off a march that was ordered with `arrive_at_ms`, and has not yet left."""
        return await self._command(CancelTimedMarch(march=march), Receipt)

    async def join_world(self, *, invitation: str = "") -> Receipt:
        """Enter the world, with a first village on a cell that the world picks."""
        return await self._command(JoinWorld(invitation=invitation), Receipt)

    async def found_village(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Send settlers, with any escort, to found a village on an empty cell."""
        return await self._command(
            FoundVillage(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def claim_oasis(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Attack an oasis to link it to a village. A held one must first lose its loyalty."""
        return await self._command(
            ClaimOasis(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def release_oasis(self, *, village: int, x: int, y: int) -> Receipt:
        """Let an oasis that `village` holds go wild."""
        return await self._command(ReleaseOasis(village=village, x=x, y=y), Receipt)

    async def upgrade_building(self, *, village: int, building: str, index: int = 0) -> Receipt:
        """Pay for a building's next level and queue the job. `index` picks among its copies."""
        return await self._command(
            UpgradeBuilding(village=village, building=building, index=index), Receipt
        )

    async def cancel_build(self, *, village: int, job: int) -> Receipt:
        """Cancel a job, and later jobs on the same building, for a partial refund."""
        return await self._command(CancelBuild(village=village, job=job), Receipt)

    async def train_units(self, *, village: int, unit: str, count: int) -> Receipt:
        """Pay for a batch of units, which appear one by one."""
        return await self._command(TrainUnits(village=village, unit=unit, count=count), Receipt)

    async def rename_village(self, *, village: int, name: str) -> Receipt:
        """Give a village a new name."""
        return await self._command(RenameVillage(village=village, name=name), Receipt)

    async def note_activity(self) -> Receipt:
        """Count as active. The gateway sends this for a player who looks at their villages."""
        return await self._command(NoteActivity(), Receipt)

    async def make_offer(
        self,
        *,
        village: int,
        gives: dict[Literal["wood", "clay", "iron", "wheat"], int],
        wants: dict[Literal["wood", "clay", "iron", "wheat"], int],
    ) -> Receipt:
        """Offer one resource for another. The offer holds its goods and merchants until it ends."""
        return await self._command(MakeOffer(village=village, gives=gives, wants=wants), Receipt)

    async def accept_offer(self, *, village: int, offer: int) -> Receipt:
        """Pay another player's offer from `village`. Both loads set out."""
        return await self._command(AcceptOffer(village=village, offer=offer), Receipt)

    async def withdraw_offer(self, *, offer: int) -> Receipt:
        """Take back one's own offer, with its goods and merchants."""
        return await self._command(WithdrawOffer(offer=offer), Receipt)

    async def demolish_building(self, *, village: int, building: str, index: int = 0) -> Receipt:
        """Queue a job that takes one level off a building, with no refund."""
        return await self._command(
            DemolishBuilding(village=village, building=building, index=index), Receipt
        )

    async def cancel_training(self, *, village: int, batch: int) -> Receipt:
        """End a batch, for a partial refund of the units not yet made. Later batches move up."""
        return await self._command(CancelTraining(village=village, batch=batch), Receipt)

    async def disband_units(self, *, village: int, units: dict[str, int]) -> Receipt:
        """Remove units that stand at home, with no refund."""
        return await self._command(DisbandUnits(village=village, units=units), Receipt)

    async def start_vacation(self, *, days: int) -> Receipt:
        """Give notice of a vacation, in which one's villages stand still and cannot be attacked."""
        return await self._command(StartVacation(days=days), Receipt)

    async def end_vacation(self) -> Receipt:
        """Take back the notice of a vacation, or come back early."""
        return await self._command(EndVacation(), Receipt)

    async def reinforce(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Station units in one's own or an ally's village or oasis."""
        return await self._command(
            Reinforce(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def recall_march(self, *, march: int) -> Receipt:
        """Turn back a march that has only just left."""
        return await self._command(RecallMarch(march=march), Receipt)

    async def withdraw_units(
        self, *, garrison: int, units: dict[str, int] | None = None
    ) -> Receipt:
        """Bring one's own garrison home: all of it, or the given `units`."""
        return await self._command(WithdrawUnits(garrison=garrison, units=units), Receipt)

    async def dismiss_guests(self, *, garrison: int) -> Receipt:
        """Send home a garrison that stands in one's own village or oasis."""
        return await self._command(DismissGuests(garrison=garrison), Receipt)

    async def send_resources(
        self,
        *,
        village: int,
        x: int,
        y: int,
        resources: dict[Literal["wood", "clay", "iron", "wheat"], int],
        arrive_at_ms: int | None = None,
    ) -> Receipt:
        """Send merchants with resources to any player's village."""
        return await self._command(
            SendResources(
                village=village, x=x, y=y, resources=resources, arrive_at_ms=arrive_at_ms
            ),
            Receipt,
        )

    async def attack(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Fight to the end, and carry off as much as the survivors can."""
        return await self._command(
            Attack(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def raid(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Fight with small losses, and carry off half as much as an attack."""
        return await self._command(
            Raid(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def siege(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        building: str,
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Attack a player's village, with catapults that shoot at `building`."""
        return await self._command(
            Siege(
                village=village,
                x=x,
                y=y,
                units=units,
                building=building,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def scout(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Send ravens, unseen, to report a village's stock, buildings and units."""
        return await self._command(
            Scout(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def intercept(self, *, village: int, march: int, units: dict[str, int]) -> Receipt:
        """Meet the settler party `march` on its way, and fight its escort."""
        return await self._command(Intercept(village=village, march=march, units=units), Receipt)

    async def conquer(
        self,
        *,
        village: int,
        x: int,
        y: int,
        units: dict[str, int],
        arrive_at_ms: int | None = None,
        allow_fewer: bool = False,
    ) -> Receipt:
        """Attack a player's village with chieftains, who lower its loyalty until it changes
        hands.
        """
        return await self._command(
            Conquer(
                village=village,
                x=x,
                y=y,
                units=units,
                arrive_at_ms=arrive_at_ms,
                allow_fewer=allow_fewer,
            ),
            Receipt,
        )

    async def save_farm_list(
        self,
        *,
        village: int,
        name: str,
        targets: tuple[FarmTarget, ...],
        farm_list: int | None = None,
    ) -> Receipt:
        """Save a list of raids from one village: a new list, or in place of `farm_list`."""
        return await self._command(
            SaveFarmList(village=village, name=name, targets=targets, farm_list=farm_list), Receipt
        )

    async def send_farm_list(self, *, farm_list: int) -> Receipt:
        """Raid each target of a list in turn, and skip those that cannot be raided now."""
        return await self._command(SendFarmList(farm_list=farm_list), Receipt)

    async def delete_farm_list(self, *, farm_list: int) -> Receipt:
        """Delete a list. Raids that have left go on."""
        return await self._command(DeleteFarmList(farm_list=farm_list), Receipt)

    async def found_hold(self, *, village: int) -> Receipt:
        """Found a hold, which sends its tribute to this village."""
        return await self._command(FoundHold(village=village), Receipt)

    async def pause_hold(self, *, hold: int) -> HoldReceipt:
        """Stop a hold's ticks at once, until `resume_hold`. Its other commands still work."""
        return await self._command(PauseHold(hold=hold), HoldReceipt)

    async def resume_hold(self, *, hold: int) -> HoldReceipt:
        """Let a paused hold run again."""
        return await self._command(ResumeHold(hold=hold), HoldReceipt)

    async def place_building(self, *, hold: int, kind: str, x: int, y: int) -> HoldReceipt:
        """Buy a building, with its middle on a tile. It stands at once."""
        return await self._command(PlaceBuilding(hold=hold, kind=kind, x=x, y=y), HoldReceipt)

    async def improve_building(self, *, hold: int, building: int) -> HoldReceipt:
        """Buy a building's next level."""
        return await self._command(ImproveBuilding(hold=hold, building=building), HoldReceipt)

    async def research_skill(self, *, hold: int, skill: str) -> HoldReceipt:
        """Buy a skill for every adventurer, present and to come."""
        return await self._command(ResearchSkill(hold=hold, skill=skill), HoldReceipt)

    async def post_bounty(
        self,
        *,
        hold: int,
        kind: Literal["explore", "kill", "defend"],
        x: int | None = None,
        y: int | None = None,
        target: int | None = None,
        reward: int | None = None,
    ) -> HoldReceipt:
        """`explore` takes `x` and `y`. `kill` and `defend` take the id of their `target`."""
        return await self._command(
            PostBounty(hold=hold, kind=kind, x=x, y=y, target=target, reward=reward), HoldReceipt
        )

    async def raise_bounty(self, *, hold: int, bounty: int, gold: int) -> HoldReceipt:
        """Add `gold` to a bounty's reward."""
        return await self._command(RaiseBounty(hold=hold, bounty=bounty, gold=gold), HoldReceipt)

    async def withdraw_bounty(self, *, hold: int, bounty: int) -> HoldReceipt:
        """Take back a bounty that nobody has taken, with its reward."""
        return await self._command(WithdrawBounty(hold=hold, bounty=bounty), HoldReceipt)

    async def step_hold(self, *, hold: int, ticks: int, reason: str = "") -> HoldReceipt:
        """Play a hold on by some ticks, in a world with a manual clock."""
        return await self._command(StepHold(hold=hold, ticks=ticks, reason=reason), HoldReceipt)

    async def advance_clock(self, *, ms: int, reason: str = "") -> Receipt:
        """Move a manual clock on. The receipt comes after all that fell due on the way."""
        return await self._command(AdvanceClock(ms=ms, reason=reason), Receipt)

    async def pause_world(self, *, reason: str = "") -> Receipt:
        """Stop the clock. Players' commands get `world_paused`."""
        return await self._command(PauseWorld(reason=reason), Receipt)

    async def resume_world(self, *, reason: str = "") -> Receipt:
        """Start the clock again where it stopped."""
        return await self._command(ResumeWorld(reason=reason), Receipt)

    async def set_speed(self, *, speed_thousandths: int, reason: str = "") -> Receipt:
        """Set how fast game time runs: 1000 is real time."""
        return await self._command(
            SetSpeed(speed_thousandths=speed_thousandths, reason=reason), Receipt
        )

    async def grant_village(self, *, player: int, x: int, y: int, reason: str = "") -> Receipt:
        """Give a player a village, as if founded, on any empty cell."""
        return await self._command(GrantVillage(player=player, x=x, y=y, reason=reason), Receipt)

    async def grant_resources(
        self,
        *,
        village: int,
        resources: dict[Literal["wood", "clay", "iron", "wheat"], int],
        reason: str = "",
    ) -> Receipt:
        """Add to a village's stock. What its stores cannot hold is lost."""
        return await self._command(
            GrantResources(village=village, resources=resources, reason=reason), Receipt
        )

    async def grant_units(
        self, *, village: int, units: dict[str, int], reason: str = ""
    ) -> Receipt:
        """Add to a village's own units."""
        return await self._command(GrantUnits(village=village, units=units, reason=reason), Receipt)

    async def set_building(
        self, *, village: int, building: str, level: int, index: int = 0, reason: str = ""
    ) -> Receipt:
        """Put a building at a level, whatever it costs or needs."""
        return await self._command(
            SetBuilding(
                village=village, building=building, level=level, index=index, reason=reason
            ),
            Receipt,
        )

    async def take_resources(
        self,
        *,
        village: int,
        resources: dict[Literal["wood", "clay", "iron", "wheat"], int],
        reason: str = "",
    ) -> Receipt:
        """Remove from a village's stock, which must hold that much."""
        return await self._command(
            TakeResources(village=village, resources=resources, reason=reason), Receipt
        )

    async def take_units(
        self,
        *,
        village: int,
        units: dict[str, int],
        stationed_at: int | None = None,
        reason: str = "",
    ) -> Receipt:
        """Remove a village's own units: from home, or from its garrison in the site
        `stationed_at`.
        """
        return await self._command(
            TakeUnits(village=village, units=units, stationed_at=stationed_at, reason=reason),
            Receipt,
        )

    async def ban_player(
        self, *, player: int, hours: int | None = None, reason: str = ""
    ) -> Receipt:
        """Refuse a player's orders, for good or for `hours`, and end all that acts for them."""
        return await self._command(BanPlayer(player=player, hours=hours, reason=reason), Receipt)

    async def unban_player(self, *, player: int, reason: str = "") -> Receipt:
        """Take a banned player's orders again."""
        return await self._command(UnbanPlayer(player=player, reason=reason), Receipt)

    async def erase_player(self, *, player: int, reason: str = "") -> Receipt:
        """Give a player and their villages anonymous names, and refuse their orders for good."""
        return await self._command(ErasePlayer(player=player, reason=reason), Receipt)

    async def activate_ruleset(self, *, ruleset: Ruleset, reason: str = "") -> Receipt:
        """Play on under a new ruleset. Rates change at once; what is under way keeps its times."""
        return await self._command(ActivateRuleset(ruleset=ruleset, reason=reason), Receipt)

    async def retry_due(
        self, *, kind: str, subject: int, discard: bool = False, reason: str = ""
    ) -> Receipt:
        """Make a due thing that failed and was parked fall due now, or else `discard` it."""
        return await self._command(
            RetryDue(kind=kind, subject=subject, discard=discard, reason=reason), Receipt
        )

    async def mute_player(
        self, *, player: int, hours: int | None = None, reason: str = ""
    ) -> Receipt:
        """Keep a player from writing mail, chat and names, for good or for `hours`."""
        return await self._command(MutePlayer(player=player, hours=hours, reason=reason), Receipt)

    async def unmute_player(self, *, player: int, reason: str = "") -> Receipt:
        """Let a muted player write again."""
        return await self._command(UnmutePlayer(player=player, reason=reason), Receipt)

    async def rename_player(self, *, player: int, name: str, reason: str = "") -> Receipt:
        """Give a player another name in this world. They go on logging in under their account's."""
        return await self._command(RenamePlayer(player=player, name=name, reason=reason), Receipt)

    async def set_village_name(self, *, village: int, name: str, reason: str = "") -> Receipt:
        """Give any player's village another name."""
        return await self._command(
            SetVillageName(village=village, name=name, reason=reason), Receipt
        )

    async def set_alliance_name(
        self, *, alliance: int, name: str, tag: str, reason: str = ""
    ) -> Receipt:
        """Give an alliance another name and tag, and clear its description."""
        return await self._command(
            SetAllianceName(alliance=alliance, name=name, tag=tag, reason=reason), Receipt
        )

    async def break_up_alliance(self, *, alliance: int, reason: str = "") -> Receipt:
        """Dissolve an alliance, as its jarl could."""
        return await self._command(BreakUpAlliance(alliance=alliance, reason=reason), Receipt)

    async def set_start(self, *, starts_us: int, reason: str = "") -> Receipt:
        """Move the start of a round that has not yet started."""
        return await self._command(SetStart(starts_us=starts_us, reason=reason), Receipt)

    async def set_registration(
        self, *, registration: Literal["open", "invitation", "closed"], reason: str = ""
    ) -> Receipt:
        """Let anyone join, only those who have an invitation code, or nobody."""
        return await self._command(
            SetRegistration(registration=registration, reason=reason), Receipt
        )

    async def set_invitations(
        self, *, hashes: tuple[str, ...], uses: int = 1, reason: str = ""
    ) -> Receipt:
        """Let each code, given as its SHA-256 in hex, be used so many times. 0 withdraws it."""
        return await self._command(SetInvitations(hashes=hashes, uses=uses, reason=reason), Receipt)

    async def end_round(self, *, winner: int | None = None, reason: str = "") -> Receipt:
        """End the round now, with or without a `winner`."""
        return await self._command(EndRound(winner=winner, reason=reason), Receipt)

    async def note_password_reset(self, *, player: int, reason: str = "") -> Receipt:
        """Put on record that the sender reset a player's password, and tell the player."""
        return await self._command(NotePasswordReset(player=player, reason=reason), Receipt)

    async def note_staff_token(
        self, *, holder: str, role: Literal["operator", "moderator", "analyst"], reason: str = ""
    ) -> Receipt:
        """Put on record that `holder` has a new staff token."""
        return await self._command(NoteStaffToken(holder=holder, role=role, reason=reason), Receipt)

    async def note_log_key(self, *, key: str, reason: str = "") -> Receipt:
        """Put on record that the key which signs the world's checkpoints is being replaced by
        `key`.
        """
        return await self._command(NoteLogKey(key=key, reason=reason), Receipt)

    async def world(self) -> WorldView:
        """The world's clock, and its winner."""
        return await self._view("", WorldQuery(), WorldView)

    async def me(self) -> PlayerView:
        """The player and their villages."""
        return await self._view("/me", PlayerQuery(), PlayerView)

    async def village(self, id: int) -> VillageView:
        """The inside of a village, for its owner or an operator."""
        return await self._view("/villages/{id}", VillageQuery(id=id), VillageView)

    async def villages(self, *, limit: int = 100, offset: int = 0, after: str = "") -> VillagesView:
        """The inside of all the player's villages."""
        return await self._view(
            "/villages", VillagesQuery(limit=limit, offset=offset, after=after), VillagesView
        )

    async def map(
        self, *, x: int = 0, y: int = 0, radius: int = 7, at_ms: int | None = None
    ) -> MapView:
        """A square window of the map."""
        return await self._view("/map", MapQuery(x=x, y=y, radius=radius, at_ms=at_ms), MapView)

    async def leaderboard(
        self,
        name: str,
        *,
        at_ms: int | None = None,
        find: int | None = None,
        limit: int = 100,
        offset: int = 0,
        after: str = "",
    ) -> LeaderboardView:
        """A page of a leaderboard."""
        return await self._view(
            "/leaderboards/{name}",
            LeaderboardQuery(
                name=name, at_ms=at_ms, find=find, limit=limit, offset=offset, after=after
            ),
            LeaderboardView,
        )

    async def reports(
        self,
        *,
        before: int | None = None,
        types: str = "",
        limit: int = 100,
        offset: int = 0,
        after: str = "",
    ) -> ReportsView:
        """The player's reports, newest first."""
        return await self._view(
            "/reports",
            ReportsQuery(before=before, types=types, limit=limit, offset=offset, after=after),
            ReportsView,
        )

    async def battle_explanation(self, position: int) -> ExplanationView:
        """One of the player's battles, worked out step by step."""
        return await self._view(
            "/reports/{position}/explanation", ExplanationQuery(position=position), ExplanationView
        )

    async def target(self, *, x: int, y: int, village: int | None = None) -> TargetView:
        """A cell's protection and tier, and when a village may next attack or raid it."""
        return await self._view("/target", TargetQuery(x=x, y=y, village=village), TargetView)

    async def farm_lists(self) -> FarmListsView:
        """The player's farm lists, with each target's last result."""
        return await self._view("/farm-lists", FarmListsQuery(), FarmListsView)

    async def player(self, id: int) -> ProfileView:
        """A player's public page."""
        return await self._view("/players/{id}", ProfileQuery(id=id), ProfileView)

    async def search(self, *, q: str, limit: int = 20) -> SearchView:
        """Find players, alliances and villages by name."""
        return await self._view("/search", SearchQuery(q=q, limit=limit), SearchView)

    async def staff_actions(
        self, *, limit: int = 100, offset: int = 0, after: str = ""
    ) -> StaffActionsView:
        """All that staff have done to the world."""
        return await self._view(
            "/staff-actions",
            StaffActionsQuery(limit=limit, offset=offset, after=after),
            StaffActionsView,
        )

    async def marches(self, *, limit: int = 100, offset: int = 0, after: str = "") -> MarchesView:
        """The marches that the player may see."""
        return await self._view(
            "/marches", MarchesQuery(limit=limit, offset=offset, after=after), MarchesView
        )

    async def offers(self, *, limit: int = 100, offset: int = 0, after: str = "") -> OffersView:
        """The market's open offers."""
        return await self._view(
            "/offers", OffersQuery(limit=limit, offset=offset, after=after), OffersView
        )

    async def ruleset(self) -> RulesetView:
        """The rules, as data."""
        return await self._view("/ruleset", RulesetQuery(), RulesetView)

    async def atlas(self, *, at_ms: int | None = None) -> AtlasView:
        """All that stands on the whole map, now or at a past time."""
        return await self._view("/atlas", AtlasQuery(at_ms=at_ms), AtlasView)

    async def named_atlas(self, *, at_ms: int | None = None) -> NamedAtlasView:
        """The atlas, with an object for each row in place of an array."""
        return await self._view("/atlas/named", NamedAtlasQuery(at_ms=at_ms), NamedAtlasView)

    async def holds(self, *, limit: int = 100, offset: int = 0, after: str = "") -> HoldsView:
        """The player's holds, newest first."""
        return await self._view(
            "/holds", HoldsQuery(limit=limit, offset=offset, after=after), HoldsView
        )

    async def hold(self, id: int) -> HoldView:
        """A hold's whole picture, for its owner or an operator."""
        return await self._view("/holds/{id}", HoldQuery(id=id), HoldView)

    async def choices(self, id: int) -> ChoicesView:
        """Each bounty's pull on each adventurer, term by term."""
        return await self._view("/holds/{id}/choices", ChoicesQuery(id=id), ChoicesView)

    async def placement(self, id: int, *, kind: str, x: int, y: int) -> PlacementView:
        """Whether a building could be placed, and why not."""
        return await self._view(
            "/holds/{id}/placement", PlacementQuery(id=id, kind=kind, x=x, y=y), PlacementView
        )

    async def timed_marches(
        self, *, limit: int = 100, offset: int = 0, after: str = ""
    ) -> TimedMarchesView:
        """The player's marches that wait for their time to leave."""
        return await self._view(
            "/timed-marches",
            TimedMarchesQuery(limit=limit, offset=offset, after=after),
            TimedMarchesView,
        )

    async def membership(self) -> MembershipView:
        """The player's alliance, invitations, applications and waits."""
        return await self._view("/membership", MembershipQuery(), MembershipView)

    async def alliances(
        self, *, limit: int = 100, offset: int = 0, after: str = ""
    ) -> AlliancesView:
        """A page of the alliances."""
        return await self._view(
            "/alliances", AlliancesQuery(limit=limit, offset=offset, after=after), AlliancesView
        )

    async def alliance(self, id: int) -> AllianceView:
        """An alliance's public page."""
        return await self._view("/alliances/{id}", AllianceQuery(id=id), AllianceView)

    async def alliance_members(
        self, id: int, *, limit: int = 100, offset: int = 0, after: str = ""
    ) -> MembersView:
        """The units in members' villages, and the attacks on them, for members."""
        return await self._view(
            "/alliances/{id}/members",
            MembersQuery(id=id, limit=limit, offset=offset, after=after),
            MembersView,
        )

    async def alliance_pending(self, id: int) -> PendingView:
        """Open invitations, applications and proposals, for members."""
        return await self._view("/alliances/{id}/pending", PendingQuery(id=id), PendingView)

    async def alliance_plans(self, id: int) -> PlansView:
        """Attack plans, with each march's time to leave, for members."""
        return await self._view("/alliances/{id}/plans", PlansQuery(id=id), PlansView)

    async def chat(self, id: int, *, after: int = 0) -> ChatView:
        """An alliance's chat, for members."""
        return await self._view("/alliances/{id}/chat", ChatQuery(id=id, after=after), ChatView)

    async def notices(self, id: int) -> NoticesView:
        """An alliance's notices, for members."""
        return await self._view("/alliances/{id}/notices", RoomQuery(id=id), NoticesView)

    async def mail(
        self, *, folder: Literal["inbox", "sent"] = "inbox", limit: int = 50, after: int = 0
    ) -> MailView:
        """A page of the player's mail, and how much is unread."""
        return await self._view(
            "/mail", MailQuery(folder=folder, limit=limit, after=after), MailView
        )

    async def announcements(self) -> AnnouncementsView:
        """What staff have announced."""
        return await self._view("/announcements", AnnouncementsQuery(), AnnouncementsView)

    async def complaints(
        self, *, status: Literal["open", "closed", "all"] = "open", limit: int = 50, after: int = 0
    ) -> ComplaintsView:
        """What players have reported to staff. A player gets only their own complaints."""
        return await self._view(
            "/complaints", ComplaintsQuery(status=status, limit=limit, after=after), ComplaintsView
        )

    async def history(self, id: int, *, limit: int = 50, after: int = 0) -> HistoryView:
        """A player's orders and refusals, and what befell them."""
        return await self._view(
            "/players/{id}/history", HistoryQuery(id=id, limit=limit, after=after), HistoryView
        )

    async def battle(self, position: int) -> ExplanationView:
        """Any battle, worked out step by step."""
        return await self._view(
            "/battles/{position}", BattleQuery(position=position), ExplanationView
        )

    async def results(self) -> Results:
        """How a finished round ended."""
        return await self._view("/results", ResultsQuery(), Results)

    def iter_villages(self, *, limit: int = 100, after: str = "") -> AsyncGenerator[VillageView]:
        """Each row of `villages`, read in pages of `limit`."""
        return self._rows(
            "/villages", VillagesQuery(limit=limit, after=after), VillagesView, "villages"
        )

    def iter_leaderboard(
        self,
        name: str,
        *,
        at_ms: int | None = None,
        find: int | None = None,
        limit: int = 100,
        after: str = "",
    ) -> AsyncGenerator[LeaderboardRow]:
        """Each row of `leaderboard`, read in pages of `limit`."""
        return self._rows(
            "/leaderboards/{name}",
            LeaderboardQuery(name=name, at_ms=at_ms, find=find, limit=limit, after=after),
            LeaderboardView,
            "rows",
        )

    def iter_reports(
        self, *, before: int | None = None, types: str = "", limit: int = 100, after: str = ""
    ) -> AsyncGenerator[Report]:
        """Each row of `reports`, read in pages of `limit`."""
        return self._rows(
            "/reports",
            ReportsQuery(before=before, types=types, limit=limit, after=after),
            ReportsView,
            "reports",
        )

    def iter_staff_actions(
        self, *, limit: int = 100, after: str = ""
    ) -> AsyncGenerator[StaffAction]:
        """Each row of `staff_actions`, read in pages of `limit`."""
        return self._rows(
            "/staff-actions",
            StaffActionsQuery(limit=limit, after=after),
            StaffActionsView,
            "actions",
        )

    def iter_marches(self, *, limit: int = 100, after: str = "") -> AsyncGenerator[MarchView]:
        """Each row of `marches`, read in pages of `limit`."""
        return self._rows(
            "/marches", MarchesQuery(limit=limit, after=after), MarchesView, "marches"
        )

    def iter_offers(self, *, limit: int = 100, after: str = "") -> AsyncGenerator[OfferView]:
        """Each row of `offers`, read in pages of `limit`."""
        return self._rows("/offers", OffersQuery(limit=limit, after=after), OffersView, "offers")

    def iter_holds(self, *, limit: int = 100, after: str = "") -> AsyncGenerator[HoldEntry]:
        """Each row of `holds`, read in pages of `limit`."""
        return self._rows("/holds", HoldsQuery(limit=limit, after=after), HoldsView, "holds")

    def iter_timed_marches(
        self, *, limit: int = 100, after: str = ""
    ) -> AsyncGenerator[TimedMarchView]:
        """Each row of `timed_marches`, read in pages of `limit`."""
        return self._rows(
            "/timed-marches",
            TimedMarchesQuery(limit=limit, after=after),
            TimedMarchesView,
            "marches",
        )

    def iter_alliances(self, *, limit: int = 100, after: str = "") -> AsyncGenerator[AllianceEntry]:
        """Each row of `alliances`, read in pages of `limit`."""
        return self._rows(
            "/alliances", AlliancesQuery(limit=limit, after=after), AlliancesView, "alliances"
        )

    def iter_alliance_members(
        self, id: int, *, limit: int = 100, after: str = ""
    ) -> AsyncGenerator[MemberView]:
        """Each row of `alliance_members`, read in pages of `limit`."""
        return self._rows(
            "/alliances/{id}/members",
            MembersQuery(id=id, limit=limit, after=after),
            MembersView,
            "members",
        )
