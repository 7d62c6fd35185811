"""Every figure of a hold. Lengths are in tiles, times in ticks, and fractions in percent."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from midgard_contracts.values import Amount, Count, Kind

MAX_SIZE: Final = 256
CASTLE: Final = "castle"
ROAD: Final = "road"

BountyKind = Literal["explore", "kill", "defend"]
BOUNTY_KINDS: Final[tuple[BountyKind, ...]] = ("explore", "kill", "defend")

Percent = Annotated[int, Meta(ge=0, le=100)]
Few = Annotated[int, Meta(ge=1, le=1_000)]
FewOrNone = Annotated[int, Meta(ge=0, le=1_000)]
Tiles = Annotated[int, Meta(ge=0, le=MAX_SIZE)]
Cost = Annotated[int, Meta(ge=1, le=100)]
# The least and the most, both included.
Trait = tuple[Percent, Percent]


class Figures(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class LandRules(Figures, frozen=True):
    """A cost is the ticks that a tile takes to cross. Lakes and woods are about `patch` across."""

    size: Annotated[int, Meta(ge=32, le=MAX_SIZE)]
    patch: Annotated[int, Meta(ge=2, le=MAX_SIZE)]
    water_percent: Annotated[int, Meta(ge=0, le=40)]
    marsh_percent: Annotated[int, Meta(ge=0, le=40)]
    forest_percent: Percent
    road_cost: Cost
    open_cost: Cost
    forest_cost: Cost
    marsh_cost: Cost
    chests: FewOrNone
    chest_gold: tuple[Amount, Amount]


class CastleRules(Figures, frozen=True):
    hp: Amount
    radius: Tiles
    sight: Tiles
    lodges: FewOrNone


class HoldBuilding(Figures, frozen=True):
    """It covers a square, `radius` tiles each way from its middle.

    `upgrades` are the prices of levels 2, 3, … What it does is given for each level, from 1.
    """

    gold: Count
    hp: Amount
    radius: Annotated[int, Meta(ge=0, le=10)]
    upgrades: tuple[Count, ...] = ()
    recruits: Kind | None = None
    pays: tuple[Amount, ...] = ()
    lodges: tuple[Few, ...] = ()
    shoots: tuple[Amount, ...] = ()
    sells_gear: bool = False
    teaches: bool = False


class TownRules(Figures, frozen=True):
    """What buildings have in common."""

    max_buildings: Few
    max_roads: Annotated[int, Meta(ge=0, le=10_000)]
    houses: Annotated[int, Meta(ge=1, le=20)]
    recruit_ticks: Amount
    pay_ticks: Amount
    shot_range: Tiles
    shot_ticks: Amount
    regrowth_hp: Count
    regrowth_ticks: Amount


class AdventurerClass(Figures, frozen=True):
    """One that `repairs` mends that many HP at a stroke, and never fights or takes a bounty."""

    hp: tuple[Amount, Amount]
    sight: Tiles
    greed: Trait
    glory: Trait
    safety: Trait
    curiosity: Trait
    range: Tiles = 0
    damage: Count = 0
    repairs: Count = 0
    patrols: bool = False
    fearless_in: tuple[BountyKind, ...] = ()


class AdventurerRules(Figures, frozen=True):
    """Under `hurt_percent` of its HP one flees; under `weary_percent` it rests when it is free."""

    first_level_xp: Amount
    xp_growth_percent: Annotated[int, Meta(ge=100, le=1_000)]
    max_level: Annotated[int, Meta(ge=1, le=100)]
    level_hp_percent: Percent
    level_damage_percent: Percent
    strike_ticks: Amount
    think_ticks: Amount
    hurt_percent: Percent
    weary_percent: Percent
    rest_hp_percent: Annotated[int, Meta(ge=1, le=100)]
    rest_ticks: Amount
    roam: Annotated[int, Meta(ge=1, le=MAX_SIZE)]
    rally: Tiles
    bold_level: Few


class Gear(Figures, frozen=True):
    """A weapon adds `bonus_percent` to the blows dealt, and armour takes it off those taken."""

    gold: Count
    bonus_percent: Percent


class Skill(Figures, frozen=True):
    """Researched once, in a library of `level`, for every adventurer."""

    gold: Count
    level: Few
    damage_percent: Percent = 0
    armour_percent: Percent = 0
    xp_percent: Percent = 0
    rest_percent: Percent = 0
    sight: Tiles = 0


class EnemyKind(Figures, frozen=True):
    """`roaming` of them are on the land at the start. Waves include it from `from_wave` on."""

    hp: Amount
    damage: Count
    range: Annotated[int, Meta(ge=1, le=MAX_SIZE)]
    sight: Tiles
    strike_ticks: Amount
    slowness_percent: Annotated[int, Meta(ge=100, le=1_000)]
    gold: Count
    xp: Count
    roaming: FewOrNone = 0
    from_wave: Few | None = None


class Stronghold(Figures, frozen=True):
    """It stands `distance` from the castle. Razing it brings `gold` to the treasury."""

    distance: Tiles
    hp: Amount
    damage: Count
    gold: Count
    xp: Count
    first_wave_tick: Amount


class FoeRules(Figures, frozen=True):
    """Each wave of a stronghold is larger than its last by `wave_growth_percent` of one enemy."""

    max_enemies: Few
    roam: Annotated[int, Meta(ge=1, le=MAX_SIZE)]
    pursuit: Tiles
    look_ticks: Amount
    pause_ticks: Amount
    wave_ticks: Amount
    first_wave_size: Few
    wave_growth_percent: FewOrNone
    wave_hp_percent: Percent
    stronghold_range: Tiles
    stronghold_strike_ticks: Amount
    stronghold_regrowth_hp: Count


class BountyTerms(Figures, frozen=True):
    reward: Amount
    danger_percent: Percent
    fame_percent: Percent
    xp: Count
    curiosity_percent: Percent = 0


class BountyRules(Figures, frozen=True):
    """The kinds of bounty, and the weights in a bounty's pull."""

    explore: BountyTerms
    kill: BountyTerms
    defend: BountyTerms
    max_open: Few
    reward_unit: Amount
    level_percent: Percent
    distance_percent: Percent
    hurt_danger_percent: FewOrNone
    threshold_percent: FewOrNone
    patrol_ticks: Amount
    route_ticks: Amount
    patrol_reach: Annotated[int, Meta(ge=1, le=20)]

    def terms(self, kind: BountyKind) -> BountyTerms:
        return self.explore if kind == "explore" else self.kill if kind == "kill" else self.defend


class HoldRules(Figures, frozen=True):
    """`founding_cost` and `tribute` are amounts of each resource."""

    founding_needs: dict[Kind, Annotated[int, Meta(ge=0, le=100)]]
    founding_cost: Count
    founding_interval_days: FewOrNone
    tribute: Count
    ticks_per_second: Annotated[int, Meta(ge=1, le=100)]
    run_on_seconds: Annotated[int, Meta(ge=0, le=86_400)]
    start_gold: Count
    land: LandRules
    castle: CastleRules
    town: TownRules
    buildings: dict[Kind, HoldBuilding]
    adventurers: AdventurerRules
    classes: dict[Kind, AdventurerClass]
    weapons: tuple[Gear, ...]
    armour: tuple[Gear, ...]
    skills: dict[Kind, Skill]
    foes: FoeRules
    enemies: dict[Kind, EnemyKind]
    strongholds: Annotated[tuple[Stronghold, ...], Meta(min_length=1, max_length=12)]
    bounties: BountyRules
