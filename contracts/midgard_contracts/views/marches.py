"""Units that are away from home, on a march or in a garrison."""

from msgspec import Struct

from midgard_contracts.values import Mission, Resources, Units
from midgard_contracts.views.base import PagedQuery, View


class MarchView(Struct, frozen=True, omit_defaults=True):
    """A march from `from_x`, `from_y`, its home, to `x`, `y`, or `returning` the other way.

    Only its owner is shown its `units`, `load`, `merchants` and `building`, and the `offer` that
    it fulfils. Such a march cannot be recalled.
    """

    id: int
    mission: Mission
    player_id: int
    village_id: int
    from_x: int
    from_y: int
    x: int
    y: int
    departed_ms: int
    arrives_ms: int
    returning: bool
    at_oasis: bool
    units: Units | None = None
    load: Resources | None = None
    merchants: int | None = None
    building: str | None = None
    offer: int | None = None


class GarrisonView(Struct, frozen=True):
    """Units of the home village `village_id` that stand at `x`, `y`."""

    id: int
    player_id: int
    village_id: int
    x: int
    y: int
    units: Units


class MarchesView(View, frozen=True):
    marches: list[MarchView]
    next_offset: int | None
    next: str | None = None


class MarchesQuery(PagedQuery, frozen=True, tag="marches"):
    pass
