"""What clients are answered, and the queries that they ask with.

Clients must ignore fields and event types that they do not know. Each subject has a module of its
own, and every name can be imported from here.
"""

from midgard_contracts.views.accounts import (
    MAX_PASSWORD_LENGTH,
    AccountEntry,
    AccountName,
    Login,
    SignUp,
    Ticket,
    Token,
)
from midgard_contracts.views.base import MAX_PAGE, Offset, PagedQuery, PageSize, Query, View
from midgard_contracts.views.leaderboards import LeaderboardQuery, LeaderboardRow, LeaderboardView
from midgard_contracts.views.map import (
    MAX_MAP_RADIUS,
    AtlasQuery,
    AtlasView,
    CellView,
    MapDumpQuery,
    MapQuery,
    MapView,
)
from midgard_contracts.views.marches import GarrisonView, MarchesQuery, MarchesView, MarchView
from midgard_contracts.views.market import OffersQuery, OffersView, OfferView
from midgard_contracts.views.named_atlas import (
    AtlasAlliance,
    AtlasNpcVillage,
    AtlasOasis,
    AtlasPlayer,
    AtlasVillage,
    NamedAtlasQuery,
    NamedAtlasView,
)
from midgard_contracts.views.players import (
    AllianceMatch,
    PlayerMatch,
    PlayerQuery,
    PlayerView,
    ProfileQuery,
    ProfileView,
    RestrictionView,
    SearchQuery,
    SearchView,
    VacationView,
    VillageEntry,
    VillageMatch,
)
from midgard_contracts.views.receipts import Receipt
from midgard_contracts.views.reports import (
    ExplanationQuery,
    ExplanationView,
    Report,
    ReportsQuery,
    ReportsView,
    WorkingStep,
)
from midgard_contracts.views.server import Health, ReadyQuery, WorldEntry, WorldList
from midgard_contracts.views.staff_actions import StaffAction, StaffActionsQuery, StaffActionsView
from midgard_contracts.views.stream import (
    AnyFrame,
    ErrorFrame,
    Frame,
    Heartbeat,
    RecordFrame,
    StreamQuery,
    Subscribe,
    Subscribed,
)
from midgard_contracts.views.targets import (
    FarmListsQuery,
    FarmListsView,
    FarmListView,
    FarmView,
    ProtectionView,
    TargetQuery,
    TargetView,
)
from midgard_contracts.views.villages import (
    BatchView,
    HeldOasisView,
    JobView,
    VillageQuery,
    VillagesQuery,
    VillagesView,
    VillageView,
)
from midgard_contracts.views.world import (
    RulesetQuery,
    RulesetView,
    WinnerView,
    WorldQuery,
    WorldView,
    YggdrasilView,
)

AnyQuery = (
    WorldQuery
    | RulesetQuery
    | PlayerQuery
    | VillageQuery
    | MarchesQuery
    | OffersQuery
    | MapQuery
    | AtlasQuery
    | NamedAtlasQuery
    | LeaderboardQuery
    | ReportsQuery
    | MapDumpQuery
    | VillagesQuery
    | ProfileQuery
    | SearchQuery
    | TargetQuery
    | FarmListsQuery
    | ExplanationQuery
    | StaffActionsQuery
)

__all__ = [
    "MAX_MAP_RADIUS",
    "MAX_PAGE",
    "MAX_PASSWORD_LENGTH",
    "AccountEntry",
    "AccountName",
    "AllianceMatch",
    "AnyFrame",
    "AnyQuery",
    "AtlasAlliance",
    "AtlasNpcVillage",
    "AtlasOasis",
    "AtlasPlayer",
    "AtlasQuery",
    "AtlasView",
    "AtlasVillage",
    "BatchView",
    "CellView",
    "ErrorFrame",
    "ExplanationQuery",
    "ExplanationView",
    "FarmListView",
    "FarmListsQuery",
    "FarmListsView",
    "FarmView",
    "Frame",
    "GarrisonView",
    "Health",
    "Heartbeat",
    "HeldOasisView",
    "JobView",
    "LeaderboardQuery",
    "LeaderboardRow",
    "LeaderboardView",
    "Login",
    "MapDumpQuery",
    "MapQuery",
    "MapView",
    "MarchView",
    "MarchesQuery",
    "MarchesView",
    "NamedAtlasQuery",
    "NamedAtlasView",
    "OfferView",
    "OffersQuery",
    "OffersView",
    "Offset",
    "PageSize",
    "PagedQuery",
    "PlayerMatch",
    "PlayerQuery",
    "PlayerView",
    "ProfileQuery",
    "ProfileView",
    "ProtectionView",
    "Query",
    "ReadyQuery",
    "Receipt",
    "RecordFrame",
    "Report",
    "ReportsQuery",
    "ReportsView",
    "RestrictionView",
    "RulesetQuery",
    "RulesetView",
    "SearchQuery",
    "SearchView",
    "SignUp",
    "StaffAction",
    "StaffActionsQuery",
    "StaffActionsView",
    "StreamQuery",
    "Subscribe",
    "Subscribed",
    "TargetQuery",
    "TargetView",
    "Ticket",
    "Token",
    "VacationView",
    "View",
    "VillageEntry",
    "VillageMatch",
    "VillageQuery",
    "VillageView",
    "VillagesQuery",
    "VillagesView",
    "WinnerView",
    "WorkingStep",
    "WorldEntry",
    "WorldList",
    "WorldQuery",
    "WorldView",
    "YggdrasilView",
]
