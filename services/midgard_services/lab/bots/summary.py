"""What happened in a round, in a few figures."""

from typing import Final, Literal, get_args

from msgspec import Struct, field

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.alliances import AllianceFounded, AttackPlanned, DiplomacyChanged
from midgard_contracts.events.books import ResourcesMoved, StockSettled, UnitsMoved
from midgard_contracts.events.combat import BattleFought, Force, VillageConquered, VillageScouted
from midgard_contracts.events.farm_lists import FarmListSent
from midgard_contracts.events.marches import GarrisonFormed
from midgard_contracts.events.oases import OasisClaimed, OasisReleased
from midgard_contracts.events.players import PlayerJoined, PlayerRetired
from midgard_contracts.events.timetable import TimedMarchLeft
from midgard_contracts.events.trade import OfferEnded
from midgard_contracts.events.villages import (
    BuildingDemolished,
    FamineStruck,
    TrainingCancelled,
    UnitsDisbanded,
    UnitTrained,
    UpkeepChanged,
    VillageFounded,
    VillageLost,
)
from midgard_contracts.events.world import RoundWon, TimerSet
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import WALL
from midgard_contracts.values import DAY_MS

Mechanic = Literal[
    "villages_founded",
    "villages_razed",
    "oases_claimed",
    "oases_stolen",
    "oases_released",
    "scoutings",
    "sieges",
    "interceptions",
    "own_garrisons",
    "allied_garrisons",
    "withdrawals",
    "dismissals",
    "shipments",
    "offers_accepted",
    "famine_strikes",
    "idle_conversions",
    "alliances_founded",
    "treaties",
    "wars",
    "attack_plans",
    "timed_marches",
    "buildings_razed",
    "walls_razed",
    "conquests",
    "yggdrasil_takeovers",
    "farm_lists_sent",
    "batches_cancelled",
    "disbandings",
    "demolitions",
]

_BY_TYPE: Final[dict[type, Mechanic]] = {
    OasisReleased: "oases_released",
    VillageScouted: "scoutings",
    FamineStruck: "famine_strikes",
    PlayerRetired: "idle_conversions",
    AllianceFounded: "alliances_founded",
    AttackPlanned: "attack_plans",
    TimedMarchLeft: "timed_marches",
    VillageConquered: "conquests",
    FarmListSent: "farm_lists_sent",
    TrainingCancelled: "batches_cancelled",
    UnitsDisbanded: "disbandings",
    BuildingDemolished: "demolitions",
}
# Most events are of these types. The summary skips them, because they mark no game mechanic.
_COMMONPLACE: Final = frozenset(
    {StockSettled, ResourcesMoved, UnitsMoved, UnitTrained, UpkeepChanged, TimerSet}
)
_BY_COMMAND: Final[dict[str, Mechanic]] = {
    "withdraw_units": "withdrawals",
    "dismiss_guests": "dismissals",
    "send_resources": "shipments",
}


class Victory(Struct, frozen=True):
    player_id: int
    alliance_id: int | None
    day: int


class RaidLosses(Struct):
    """The units that died in some raids, on each side."""

    raids: int = 0
    attackers: int = 0
    defenders: int = 0

    def count(self, battle: BattleFought) -> None:
        self.raids += 1
        self.attackers += sum(battle.attacker.dead.values())
        self.defenders += sum(sum(force.dead.values()) for force in battle.defenders or ())


class RoundSummary(Struct, dict=True):
    """`commands` and `refusals` count players' orders, by type and by code.

    `second_village_days` has, in order, the day on which each player first founded a village.
    `yggdrasil_takeovers` counts the times that one side won it from another.
    """

    records: int = 0
    hash: str = ""
    players: int = 0
    commands: dict[str, int] = {}
    refusals: dict[str, int] = {}
    npc_battles: int = 0
    player_battles: int = 0
    player_battles_with_losses_on_both_sides: int = 0
    loot: int = 0
    mechanics: dict[Mechanic, int] = field(
        default_factory=lambda: dict.fromkeys(get_args(Mechanic), 0)
    )
    raids_on_players: RaidLosses = field(default_factory=RaidLosses)
    raids_on_npcs: RaidLosses = field(default_factory=RaidLosses)
    second_village_days: list[int] = []
    victory: Victory | None = None

    def __post_init__(self) -> None:
        self._founders: set[int] = set()

    def count(self, record: Record) -> None:
        self.records, self.hash = record.position, record.hash
        if record.order and record.order.player:
            tag = str(record.order.command.__struct_config__.tag)
            self.commands[tag] = self.commands.get(tag, 0) + 1
            if refusal := record.refusal:
                self.refusals[refusal.code] = self.refusals.get(refusal.code, 0) + 1
            elif tag in _BY_COMMAND:
                self.mechanics[_BY_COMMAND[tag]] += 1
        for event in record.events:
            if type(event) in _COMMONPLACE:
                continue
            if mechanic := _mechanic_of(event):
                self.mechanics[mechanic] += 1
            if type(event) is BattleFought:
                self._count_battle(event)
            elif type(event) is PlayerJoined:
                self.players += 1
            elif type(event) is RoundWon:
                self.victory = Victory(event.player, event.alliance or None, record.at_ms // DAY_MS)
            elif type(event) is VillageFounded and mechanic and event.player not in self._founders:
                self._founders.add(event.player)
                self.second_village_days.append(record.at_ms // DAY_MS)

    def _count_battle(self, battle: BattleFought) -> None:
        self.loot += battle.loot.total() if battle.loot else 0
        self.npc_battles += battle.cell == "npc_village"
        if battle.mission == "raid":
            (self.raids_on_players if battle.defender else self.raids_on_npcs).count(battle)
        for damage in battle.damage:
            if damage.level_before and not damage.level_after:
                self.mechanics["walls_razed" if damage.building == WALL else "buildings_razed"] += 1
        if battle.defender:
            self.player_battles += 1
            if _bled(battle.attacker) and any(map(_bled, battle.defenders or ())):
                self.player_battles_with_losses_on_both_sides += 1


def _mechanic_of(event: AnyEvent) -> Mechanic | None:
    found: Mechanic | None = _BY_TYPE.get(type(event))
    match event:
        case VillageFounded(capital=False):
            found = "villages_founded"
        case VillageLost(npc=None, taken_by=0):
            found = "villages_razed"
        case OasisClaimed():
            found = "oases_stolen" if event.taken_from else "oases_claimed"
        case BattleFought(mission="siege"):
            found = "sieges"
        case BattleFought(mission="intercept"):
            found = "interceptions"
        case BattleFought(cell="yggdrasil", winner="attacker") if event.defender:
            found = "yggdrasil_takeovers" if event.attacker.survivors else None
        case GarrisonFormed():
            found = "own_garrisons" if event.host == event.player else "allied_garrisons"
        case OfferEnded(accepted=True):
            found = "offers_accepted"
        case DiplomacyChanged() if event.state != "neutral":
            found = "wars" if event.state == "enemy" else "treaties"
    return found


def _bled(force: Force) -> bool:
    return force.survivors != force.units
