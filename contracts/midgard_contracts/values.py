"""The small values that everything else is made of."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal, Self

from msgspec import Meta, Struct

from midgard_contracts.fields import Meaning

SECOND_MS: Final = 1_000
MINUTE_MS: Final = 60_000
HOUR_MS: Final = 3_600_000
DAY_MS: Final = 86_400_000

# Stock is kept in grains, so that a rate of r an hour is exactly r grains a millisecond.
GRAINS: Final = HOUR_MS

MAX_ID: Final = 2**53 - 1
ERASED_VILLAGE: Final = "Nameless stead"
MAX_AMOUNT: Final = 100_000_000
MAX_RADIUS: Final = 499

Id = Annotated[int, Meta(ge=1, le=MAX_ID)]
Amount = Annotated[int, Meta(ge=1, le=MAX_AMOUNT)]
Count = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]
Kind = Annotated[str, Meta(min_length=1, max_length=40)]

# Every string in a command or an event has one of the types below, and so has every id.

# A user's own words, on one line. The command services normalise it and refuse control characters.
Text = Annotated[str, Meaning.TEXT]
# Text that is shown under an anonymous name once its player has been erased.
PlayerName = Annotated[Text, Meaning.PLAYER_NAME]
VillageName = Annotated[Text, Meaning.VILLAGE_NAME]
# Written by the server or taken from the ruleset. The client's methods do not ask for it.
ServerText = Annotated[str, Meaning.SERVER_TEXT]
# Left out of audit reports and of the answers to disputes.
Secret = Annotated[str, Meaning.SECRET]

# A command or quote is refused if its world's ruleset has no such unit, building or cell.
UnitKind = Annotated[Kind, Meaning.UNIT_KIND]
BuildingKind = Annotated[Kind, Meaning.BUILDING_KIND]
Coordinate = Annotated[int, Meta(ge=-MAX_RADIUS, le=MAX_RADIUS), Meaning.COORDINATE]
# A word from some other list. The rule that takes it must check it.
OtherKind = Annotated[Kind, Meaning.OTHER_KIND]

# Ids in commands. By these types the dispute tools find the records that concern an entity.
PlayerId = Annotated[Id, Meaning.PLAYER_ID]
VillageId = Annotated[Id, Meaning.VILLAGE_ID]
MarchId = Annotated[Id, Meaning.MARCH_ID]
JobId = Annotated[Id, Meaning.JOB_ID]
AllianceId = Annotated[Id, Meaning.ALLIANCE_ID]
HoldId = Annotated[Id, Meaning.HOLD_ID]
OtherId = Annotated[Id, Meaning.OTHER_ID]
# A site is a village or an oasis. A garrison takes over the id of the march that brought it.
SiteId = VillageId
GarrisonId = MarchId

# The same ids in events, where they have no bounds, and where 0 stands for none.
PlayerRef = Annotated[int, Meaning.PLAYER_ID]
VillageRef = Annotated[int, Meaning.VILLAGE_ID]
MarchRef = Annotated[int, Meaning.MARCH_ID]
JobRef = Annotated[int, Meaning.JOB_ID]
AllianceRef = Annotated[int, Meaning.ALLIANCE_ID]
HoldRef = Annotated[int, Meaning.HOLD_ID]
SiteRef = VillageRef
GarrisonRef = MarchRef

Resource = Literal["wood", "clay", "iron", "wheat"]
RESOURCES: Final[tuple[Resource, ...]] = ("wood", "clay", "iron", "wheat")

CellKind = Literal["empty", "player_village", "oasis", "npc_village", "yggdrasil"]
Relation = Literal["own", "ally", "pact", "neutral", "enemy"]
Mission = Literal[
    "attack",
    "raid",
    "siege",
    "scout",
    "intercept",
    "claim_oasis",
    "found_village",
    "reinforce",
    "withdraw",
    "trade",
    "conquer",
]

# The missions that fight another player's units, and that the target sees coming.
OPEN_ATTACKS: Final = frozenset({"attack", "raid", "siege", "conquer", "intercept", "claim_oasis"})

# Counts by kind of unit. A kind with no units is left out.
Units = dict[str, int]
Army = Annotated[dict[UnitKind, Amount], Meta(min_length=1, max_length=40)]
Goods = Annotated[dict[Resource, Amount], Meta(min_length=1)]


class Resources(Struct, frozen=True, gc=False):
    """An amount of each resource."""

    wood: int = 0
    clay: int = 0
    iron: int = 0
    wheat: int = 0

    @classmethod
    def each(cls, amount: int) -> Self:
        return cls(amount, amount, amount, amount)

    @classmethod
    def of(cls, goods: Mapping[Resource, int]) -> Self:
        return cls(*[goods.get(resource, 0) for resource in RESOURCES])

    def amounts(self) -> tuple[int, int, int, int]:
        return self.wood, self.clay, self.iron, self.wheat

    def total(self) -> int:
        return self.wood + self.clay + self.iron + self.wheat

    def covers(self, other: "Resources") -> bool:
        return (
            self.wood >= other.wood
            and self.clay >= other.clay
            and self.iron >= other.iron
            and self.wheat >= other.wheat
        )

    def capped(self, limit: "Resources") -> "Resources":
        # Each settlement of a full store comes here, and `min` takes four times as long.
        return Resources(
            self.wood if self.wood < limit.wood else limit.wood,
            self.clay if self.clay < limit.clay else limit.clay,
            self.iron if self.iron < limit.iron else limit.iron,
            self.wheat if self.wheat < limit.wheat else limit.wheat,
        )

    def beyond(self, other: "Resources") -> "Resources":
        """How much more there is of each, or 0."""
        return self - self.capped(other)

    def __add__(self, other: "Resources") -> "Resources":
        return Resources(
            self.wood + other.wood,
            self.clay + other.clay,
            self.iron + other.iron,
            self.wheat + other.wheat,
        )

    def __sub__(self, other: "Resources") -> "Resources":
        return Resources(
            self.wood - other.wood,
            self.clay - other.clay,
            self.iron - other.iron,
            self.wheat - other.wheat,
        )

    def __mul__(self, factor: int) -> "Resources":
        return Resources(
            self.wood * factor, self.clay * factor, self.iron * factor, self.wheat * factor
        )

    def __floordiv__(self, divisor: int) -> "Resources":
        return Resources(
            self.wood // divisor, self.clay // divisor, self.iron // divisor, self.wheat // divisor
        )

    def __bool__(self) -> bool:
        return bool(self.wood or self.clay or self.iron or self.wheat)


NOTHING: Final = Resources()
