"""Questions that the rules answer without changing anything."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct, field

from midgard_contracts.commands.base import GameTime
from midgard_contracts.fields import Meaning
from midgard_contracts.ruleset.schema import Level
from midgard_contracts.values import (
    Amount,
    Army,
    BuildingKind,
    Coordinate,
    Count,
    Goods,
    OtherKind,
    Resources,
    UnitKind,
    Units,
)


class Quote(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True, omit_defaults=True):
    pass


class TravelQuote(Quote, frozen=True, tag="travel"):
    """How long these units take from one cell to another."""

    origin: tuple[Coordinate, Coordinate] = field(name="from")
    target: tuple[Coordinate, Coordinate] = field(name="to")
    units: Army


class InterceptionQuote(Quote, frozen=True, tag="interception"):
    """When and where these units, leaving at `at_ms`, would meet a settler party on its way."""

    origin: tuple[Coordinate, Coordinate] = field(name="from")
    units: Army
    at_ms: GameTime
    party_from: tuple[Coordinate, Coordinate]
    party_to: tuple[Coordinate, Coordinate]
    departed_ms: GameTime
    arrives_ms: GameTime


class BattleQuote(Quote, frozen=True, tag="battle"):
    """Who survives a battle. Morale counts only if both populations are given.

    Each of the `guests` is a further defending stack, whose survivors are rounded apart. `at_war`
    adds the bonus of a declared war. `building_level` is that of a siege's target.
    `exposed` is the stock that a looter can reach.
    """

    mission: Literal["attack", "raid", "siege", "scout", "intercept", "claim_oasis", "conquer"]
    attackers: Army
    defenders: Annotated[dict[OtherKind, Amount], Meta(max_length=40)]
    wall: Level = 0
    attacker_population: Count | None = None
    defender_population: Count | None = None
    guests: Annotated[tuple[Army, ...], Meta(max_length=200)] = ()
    at_war: bool = False
    building_level: Level = 0
    exposed: Goods | None = None


class BuildingQuote(Quote, frozen=True, tag="building_cost"):
    """What it takes to bring a building to `level`, under a great hall of level `great_hall`."""

    building: BuildingKind
    level: Annotated[int, Meta(ge=1, le=100), Meaning.BUILDING_LEVEL]
    great_hall: Level = 1


class TrainingQuote(Quote, frozen=True, tag="training_cost"):
    """What a batch takes in a training building of `level`."""

    unit: UnitKind
    count: Amount
    level: Annotated[int, Meta(ge=1, le=100)]


AnyQuote = TravelQuote | InterceptionQuote | BattleQuote | BuildingQuote | TrainingQuote

SERVICE_OF_QUOTE: Final[Mapping[str, str]] = {
    "travel": "movements",
    "interception": "movements",
    "battle": "combat",
    "building_cost": "villages",
    "training_cost": "villages",
}


class TravelAnswer(Struct, frozen=True):
    duration_ms: int


class InterceptionAnswer(Struct, frozen=True):
    """The `cell` nearest to the meeting. Both are null if the party cannot be reached in time."""

    duration_ms: int | None
    cell: tuple[int, int] | None


class BattleAnswer(Struct, frozen=True):
    """`carry` is the most that the survivors would loot, and `loot` their share of `exposed`.

    `wall_after` and `building_after` are the levels left of a player's village, where the ruleset
    has lasting sieges, and else null.
    """

    winner: Literal["attacker", "defender", "draw"]
    attacker_survivors: Units
    defender_survivors: Units
    guest_survivors: tuple[Units, ...] = ()
    carry: int = 0
    wall_after: int | None = None
    building_after: int | None = None
    loot: Resources | None = None


class CostAnswer(Struct, frozen=True):
    cost: Resources
    duration_ms: int


ANSWER_TO: Final[Mapping[type[Quote], type[Struct]]] = {
    TravelQuote: TravelAnswer,
    InterceptionQuote: InterceptionAnswer,
    BattleQuote: BattleAnswer,
    BuildingQuote: CostAnswer,
    TrainingQuote: CostAnswer,
}
