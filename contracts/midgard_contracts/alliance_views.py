"""The views of alliances and timed marches, and the queries that ask for them."""

from msgspec import Struct

from midgard_contracts.commands.alliances import Role, Stance, Terms
from midgard_contracts.events.timetable import MarchCommand
from midgard_contracts.values import Id, Units
from midgard_contracts.views import GarrisonView, PagedQuery, Query, View


class AllianceEntry(Struct, frozen=True):
    id: int
    name: str
    tag: str
    members: int


class AlliancesView(View, frozen=True):
    """Oldest first."""

    alliances: list[AllianceEntry]
    next_offset: int | None
    next: str | None = None


class PlayerEntry(Struct, frozen=True):
    id: int
    name: str
    population: int


class MemberEntry(PlayerEntry, frozen=True):
    role: Role
    joined_ms: int


class TreatyView(Struct, frozen=True, omit_defaults=True):
    """Only members are shown a notice: when the treaty ends, and what it `becomes`."""

    alliance: AllianceEntry
    state: Stance
    since_ms: int
    ends_ms: int | None = None
    becomes: Stance | None = None


class AllianceView(View, frozen=True):
    """The public page. The longest-serving member comes first."""

    id: int
    name: str
    tag: str
    description: str
    founded_ms: int
    population: int
    members: list[MemberEntry]
    treaties: list[TreatyView]


class SharedVillageView(Struct, frozen=True):
    """`attacks` are the ids of the marches against it or its oases, which `marches` lists."""

    id: int
    name: str
    x: int
    y: int
    population: int
    units: Units
    guests: list[GarrisonView]
    attacks: list[int]


class MemberView(MemberEntry, frozen=True):
    active_ms: int
    villages: list[SharedVillageView]


class MembersView(View, frozen=True):
    members: list[MemberView]
    next_offset: int | None
    next: str | None = None


class ProposalView(Struct, frozen=True):
    alliance: AllianceEntry
    state: Terms


class PendingView(View, frozen=True):
    """All that awaits an answer by or to an alliance."""

    invited: list[PlayerEntry]
    applicants: list[PlayerEntry]
    proposals_made: list[ProposalView]
    proposals_received: list[ProposalView]


class PlannedMarchView(Struct, frozen=True):
    """It is `ordered` if its village has a march, out or waiting, for the plan's cell and time."""

    player_id: int
    village_id: int
    units: Units
    leaves_ms: int
    ordered: bool = False


class PlanView(Struct, frozen=True):
    """`player_id` made it. The march that must leave first comes first."""

    id: int
    player_id: int
    x: int
    y: int
    arrives_ms: int
    marches: list[PlannedMarchView]


class PlansView(View, frozen=True):
    plans: list[PlanView]


class MembershipView(View, frozen=True):
    """A player's alliance, or their ways into one. A wait that is over is null."""

    alliance: AllianceEntry | None
    role: Role | None
    invitations: list[AllianceEntry]
    applications: list[AllianceEntry]
    may_join_ms: int | None
    may_found_ms: int | None


class TimedMarchView(Struct, frozen=True):
    """`missing` are the units that will not be at home when it leaves, if nothing changes."""

    id: int
    village_id: int
    command: MarchCommand
    leaves_ms: int
    arrives_ms: int
    missing: Units | None = None


class TimedMarchesView(View, frozen=True):
    """The next to leave comes first."""

    marches: list[TimedMarchView]
    next_offset: int | None
    next: str | None = None


class SeatView(View, frozen=True):
    """For the gateway alone: a member's place in the `room` that holds their alliance's chat."""

    room: str
    role: Role
    members: list[int]
    name: str
    muted: bool


class AlliancesQuery(PagedQuery, frozen=True, tag="alliances"):
    pass


class AllianceQuery(Query, frozen=True, tag="alliance"):
    id: Id


class MembersQuery(PagedQuery, frozen=True, tag="alliance_members"):
    id: Id


class PendingQuery(Query, frozen=True, tag="alliance_pending"):
    id: Id


class PlansQuery(Query, frozen=True, tag="alliance_plans"):
    id: Id


class MembershipQuery(Query, frozen=True, tag="membership"):
    pass


class TimedMarchesQuery(PagedQuery, frozen=True, tag="timed_marches"):
    pass


class SeatQuery(Query, frozen=True, tag="alliance_seat"):
    id: Id


AnyAllianceQuery = (
    AlliancesQuery
    | AllianceQuery
    | MembersQuery
    | PendingQuery
    | PlansQuery
    | MembershipQuery
    | TimedMarchesQuery
    | SeatQuery
)
