"""The shape of a ruleset: every figure that the rules use. Percentages are whole numbers."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.values import MAX_RADIUS, Amount, Count, Kind, Resource, Resources

Percent = Annotated[int, Meta(ge=0, le=100)]
Level = Annotated[int, Meta(ge=0, le=100)]
Few = Annotated[int, Meta(ge=1, le=1_000)]
Halves = Annotated[int, Meta(ge=1, le=10)]
Days = Annotated[int, Meta(ge=0, le=100_000)]

# The buildings whose part in the rules is their own. The rest are told apart by their figures.
GREAT_HALL: Final = "great_hall"
WALL: Final = "wall"
MARKET: Final = "market"


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Priced(Section, frozen=True):
    wood: Count
    clay: Count
    iron: Count
    wheat: Count

    @property
    def cost(self) -> Resources:
        return Resources(self.wood, self.clay, self.iron, self.wheat)


class BuildingLevel(Priced, frozen=True):
    """`population` is the building's whole population at this level."""

    seconds: Amount
    population: Count
    effect: Count = 0


class Building(Section, frozen=True):
    """A level's `effect` is its output, capacity or bonus, or what it `hides` of each resource."""

    copies: Few
    levels: dict[int, BuildingLevel]
    start_level: Level = 0
    needs: dict[Kind, Level] = {}
    produces: Resource | None = None
    refines: Resource | None = None
    stores: tuple[Resource, ...] = ()
    training_time_cut_percent: Percent = 0
    training_cost_cut_percent: Percent = 0
    hides: bool = False

    def effect_at(self, level: int) -> int:
        return self.levels[level].effect if level else 0


class Creature(Section, frozen=True):
    """Anything that fights: a unit or an animal."""

    attack: Count
    v_infantry: Count
    v_cavalry: Count


class Unit(Priced, frozen=True):
    unit_class: Literal["infantry", "cavalry", "siege", "civil", "scout"]
    attack: Count
    v_infantry: Count
    v_cavalry: Count
    speed: Few
    carry: Count
    upkeep: Count
    minutes: Amount
    trained_at: Kind
    level: Level
    role: Literal["ram", "catapult", "settler", "hero", "chieftain"] | None = None
    most_per_player: Count = 0
    fixed_price: bool = False


class Zone(Section, frozen=True):
    """A ring of the map. The last has no `up_to`, and takes the rest."""

    oases: Count
    npc_villages: Count
    reserved: Count
    up_to: Count | None = None


class MapRules(Section, frozen=True):
    radius: Annotated[int, Meta(ge=2, le=MAX_RADIUS)]
    zones: dict[Kind, Zone]
    spawn_zones: tuple[Kind, ...]
    spawn_spacing: Annotated[int, Meta(ge=0, le=50)]

    def zone_at(self, x: int, y: int) -> str:
        squared = x * x + y * y
        for name, zone in self.zones.items():
            if zone.up_to is None or squared <= zone.up_to * zone.up_to:
                return name
        raise ValueError(f"no zone holds the cell {x},{y}")


class VillageRules(Section, frozen=True):
    first_stock: Count
    founded_stock: Count
    bare_field_output: Count
    bare_capacity: Amount
    spare_wheat: Count
    build_queue: Few
    training_queue: Few
    build_time_cut_percent: Percent
    refund_percent: Percent
    famine_minutes: Amount
    famine_loss_percent: Percent
    demolition_time_percent: Few = 50


class BeginnerRules(Section, frozen=True):
    shield_hours: Count
    bonus_days: Days
    bonus_percent: Count
    start_together: bool = False


class IdleRules(Section, frozen=True):
    activity_minutes: Amount
    decay_from_day: Few
    decay_percent: Percent
    npc_after_days: Few


class MarchRules(Section, frozen=True):
    recall_seconds: Count
    most_per_village: Few
    timed_per_village: Count = 0
    farm_lists_per_player: Count = 20


class TradeRules(Section, frozen=True):
    merchant_carry: Amount
    merchant_speed: Few
    widest_ratio: Few


class CombatRules(Section, frozen=True):
    least_morale_percent: Percent
    rams_per_wall_level: Amount
    wall_bonus_percent: Count
    survivor_exponent_halves: Annotated[int, Meta(ge=0, le=10)]
    raid_win_keeps_percent: Percent
    raid_loss_keeps_percent: Percent
    raid_carry_percent: Percent
    exposed_capacity_percent: Percent
    catapult_chance_percent: Percent
    most_siege_chance_percent: Percent
    points_percent: Percent
    scout_attack: Amount
    scout_defence: Count


class LossRules(Section, frozen=True):
    """Both sides lose in proportion to (A / D) to the power of `exponent_halves` / 2."""

    exponent_halves: Halves


class SiegeRules(Section, frozen=True):
    """Engines do lasting damage. The share that fires follows from (A / D) to the given power."""

    exponent_halves: Halves
    wasted_hundredths: Count


class ConquestRules(Section, frozen=True):
    """While `building` stands, chieftains take no loyalty. Each of its levels regains some."""

    building: Kind
    loyalty: Few
    least_taken: Few
    most_taken: Few
    loyalty_after: Few
    regained_per_level: Count
    least_regained: Count


class PushingRules(Section, frozen=True):
    """The most resources that other players may send a protected player on one day of the game."""

    most_per_day: Count


class VacationRules(Section, frozen=True):
    notice_hours: Count
    least_days: Few
    days_per_round: Few


class FairPlayRules(Section, frozen=True):
    protected_under_population: Count
    aggression_hours: Count
    cooldown_minutes: Count
    raids: Few
    raid_window_hours: Count


class NpcRules(Section, frozen=True):
    """Tier t has `units_per_tier_squared` times t², and `production_per_tier` times t."""

    top_tier: Annotated[int, Meta(ge=1, le=100)]
    fields_per_tier: Few
    units_per_tier_squared: dict[Kind, Amount]
    wall_below_tier: Level
    production_per_tier: Count
    regrowth_percent: Percent


class OasisType(Section, frozen=True):
    """`animals` gives the least and the most of each kind."""

    count: Count
    bonus_percent: dict[Resource, Amount]
    animals: dict[Kind, tuple[Count, Count]]


class OasisRules(Section, frozen=True):
    """`slot_levels` are the levels of `slot_building` that give a first oasis, a second, …"""

    types: dict[Kind, OasisType]
    slot_building: Kind
    slot_levels: tuple[Level, ...]
    reach: Annotated[int, Meta(ge=1, le=50)]
    reach_shape: Literal["circle", "square"]
    links_to: Literal["nearest_village", "sending_village"]
    nearest_of_type_first: bool
    needs_hero: bool
    regrowth_days: Days
    wild_stock: Count
    wild_daily_output: Count
    held_exposed_percent: Percent
    held_loot_minutes: Count
    loyalty: Few
    loyalty_per_claim: Few
    loyalty_per_hour: Count


class SettlingRules(Section, frozen=True):
    needs: dict[Kind, Level]
    settlers: Few


class YggdrasilRules(Section, frozen=True):
    """With no `hold_hours`, the first won attack wins the round."""

    opens_on_day: Days
    wall: Level
    units: dict[Kind, Amount]
    hold_hours: Count = 0


class AllianceRules(Section, frozen=True):
    """`pending` bounds each list of invitations, applications or proposals."""

    members: Few
    thanes: Count
    hirdmen: Count
    name_length: tuple[Few, Few]
    tag_length: tuple[Few, Few]
    description_length: Count
    pending: Few
    leaver_wait_hours: Count
    dissolver_wait_hours: Count
    idle_days: Annotated[int, Meta(ge=1, le=100_000)]
    heirless_retry_hours: Few
    allies: Count
    pacts: Count
    ally_notice_hours: Count
    ally_war_notice_hours: Count
    pact_notice_hours: Count
    war_bonus_percent: Count
    enemy_sight_minutes: Count
    plans: Few
    marches_per_plan: Few
    message_length: Few
    messages_per_minute: Few
    messages_kept: Few
    message_days: Annotated[int, Meta(ge=1, le=30)]
    notices: Annotated[int, Meta(ge=1, le=10)]
    notice_length: Few


class Ruleset(Section, frozen=True):
    """A mechanic whose section is missing is switched off."""

    name: Kind
    map: MapRules
    villages: VillageRules
    beginners: BeginnerRules
    marches: MarchRules
    trade: TradeRules
    combat: CombatRules
    npc: NpcRules
    oases: OasisRules
    settling: SettlingRules
    yggdrasil: YggdrasilRules
    units: dict[Kind, Unit]
    animals: dict[Kind, Creature]
    buildings: dict[Kind, Building]
    fair_play: FairPlayRules | None = None
    alliances: AllianceRules | None = None
    idle: IdleRules | None = None
    holds: HoldRules | None = None
    losses: LossRules | None = None
    sieges: SiegeRules | None = None
    conquest: ConquestRules | None = None
    pushing: PushingRules | None = None
    vacation: VacationRules | None = None
