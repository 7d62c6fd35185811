"""What clients are answered, and the queries that they ask with.

Clients must ignore fields and event types that they do not know. Each subject has a module of its
own, and every name can be imported from here.
"""

from midgard_contracts.views.accounts import (
    MAX_PASSWORD_LENGTH,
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
from midgard_contracts.views.players import PlayerQuery, PlayerView, VillageEntry
from midgard_contracts.views.receipts import Receipt
from midgard_contracts.views.reports import Report, ReportsQuery, ReportsView
from midgard_contracts.views.server import Health, ReadyQuery, WorldEntry, WorldList
from midgard_contracts.views.stream import (
    AnyFrame,
    ErrorFrame,
    Frame,
    Heartbeat,
    RecordFrame,
    StreamQuery,
)
from midgard_contracts.views.villages import (
    BatchView,
    HeldOasisView,
    JobView,
    VillageQuery,
    VillageView,
)
from midgard_contracts.views.world import (
    RulesetQuery,
    RulesetView,
    WinnerView,
    WorldQuery,
    WorldView,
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
    | LeaderboardQuery
    | ReportsQuery
    | MapDumpQuery
)

__all__ = [
    "MAX_MAP_RADIUS",
    "MAX_PAGE",
    "MAX_PASSWORD_LENGTH",
    "AccountName",
    "AnyFrame",
    "AnyQuery",
    "AtlasQuery",
    "AtlasView",
    "BatchView",
    "CellView",
    "ErrorFrame",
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
    "OfferView",
    "OffersQuery",
    "OffersView",
    "Offset",
    "PageSize",
    "PagedQuery",
    "PlayerQuery",
    "PlayerView",
    "Query",
    "ReadyQuery",
    "Receipt",
    "RecordFrame",
    "Report",
    "ReportsQuery",
    "ReportsView",
    "RulesetQuery",
    "RulesetView",
    "SignUp",
    "StreamQuery",
    "Ticket",
    "Token",
    "View",
    "VillageEntry",
    "VillageQuery",
    "VillageView",
    "WinnerView",
    "WorldEntry",
    "WorldList",
    "WorldQuery",
    "WorldView",
]
