"""What a bot sees when it looks: views that the API gives any player."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from midgard_contracts.alliance_views import (
    AllianceEntry,
    AllianceView,
    MembershipView,
    MemberView,
    PendingView,
    PlanView,
)
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views import (
    CellView,
    FarmListView,
    MarchView,
    OfferView,
    PlayerView,
    Report,
    VillageView,
    YggdrasilView,
)

SURVEY_RADIUS: Final = 30
MOST_REPORTS: Final = 100


class Fellowship(Struct, frozen=True):
    """Its alliance, from within."""

    page: AllianceView
    members: Sequence[MemberView]
    pending: PendingView
    plans: Sequence[PlanView]


class Sight(Struct, frozen=True):
    """`reports` are the unread ones, oldest first, and `parties` the settlers on their way.

    A survey adds `offers`, `alliances`, and the `cells` around its first village that are not
    empty, with the reserved ones if it seeks land.
    """

    rules: Ruleset
    me: PlayerView
    villages: Sequence[VillageView]
    reports: Sequence[Report] = ()
    cells: Sequence[CellView] | None = None
    offers: Sequence[OfferView] = ()
    alliances: Sequence[AllianceEntry] = ()
    parties: Sequence[MarchView] = ()
    membership: MembershipView | None = None
    fellowship: Fellowship | None = None
    farm_lists: Sequence[FarmListView] = ()
    holder: YggdrasilView | None = None
