"""What a bot keeps of what it has seen and done."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.commands.alliances import Stance
from midgard_contracts.events.combat import BattleFought, VillageConquered, VillageScouted
from midgard_contracts.events.oases import OasisLost
from midgard_contracts.geometry import distance_squared
from midgard_contracts.ruleset.schema import WALL, OasisRules, Ruleset
from midgard_contracts.values import DAY_MS, Units
from midgard_contracts.views import CellView, HeldOasisView, Report, VillageView
from midgard_services.lab.bots.sight import Sight

# The map changes ever more slowly, so a survey lasts a share of the world's age.
_SURVEY_LASTS_MS: Final = (DAY_MS, 3 * DAY_MS)
_SURVEYS_PER_AGE: Final = 10

Cell = tuple[int, int]


class Intel(Struct, frozen=True):
    """What ravens or the last battle found at a cell. `picked_clean` if the loot ran out.

    `levels` are those of the highest copy of each building, and are empty until it is scouted.
    """

    at_ms: int
    units: Units
    wall: int
    picked_clean: bool = False
    levels: Mapping[str, int] = {}


class Pledge(NamedTuple):
    village: int
    units: Units
    until_ms: int


class Memory(Struct):
    """`populations` are players' totals, as far as it has seen their villages.

    `strikes` are its recent departures from a village for a player's cell, and `struck_ms` is
    when each of its villages was last fought over. A village does not raid a cell that it has
    `shunned`, and none claims an oasis or conquers a village that is `spared`. A bot that has once
    come close to a famine `is_frugal` from then on.
    """

    looked_ms: int | None = None
    read_position: int = 0
    surveyed_ms: int | None = None
    seeks_land: bool = False
    neighbours: list[CellView] = []
    oases: list[CellView] = []
    first_seen_ms: dict[int, int] = {}
    populations: dict[int, int] = {}
    alliance_of: dict[int, int] = {}
    members: frozenset[int] = frozenset()
    treaties: dict[int, Stance] = {}
    intel: dict[Cell, Intel] = {}
    strikes: dict[tuple[int, Cell], list[int]] = {}
    struck_ms: dict[int, int] = {}
    shunned_until_ms: dict[tuple[int, int, int], int] = {}
    spared_until_ms: dict[Cell, int] = {}
    claiming_until_ms: dict[int, int] = {}
    war_chests: dict[int, int] = {}
    pledges: list[Pledge] = []
    parties_seen: set[int] = set()
    plans_joined: set[tuple[int, int]] = set()
    rash_until_ms: int = 0
    next_siege_ms: int = 0
    next_aid_ms: int = 0
    is_frugal: bool = False
    _oldest_village: dict[int, int] = {}
    _villages_near: dict[int, list[CellView]] = {}
    _oases_near: dict[int, list[CellView]] = {}

    def wants_survey(self, now_ms: int) -> bool:
        least_ms, most_ms = _SURVEY_LASTS_MS
        lasts_ms = min(max(now_ms // _SURVEYS_PER_AGE, least_ms), most_ms)
        return self.seeks_land or self.surveyed_ms is None or now_ms - self.surveyed_ms >= lasts_ms

    def stance(self, player: int) -> Stance:
        if player in self.members:
            return "ally"
        return self.treaties.get(self.alliance_of.get(player, 0), "neutral")

    def is_friend(self, player: int) -> bool:
        return self.stance(player) in ("ally", "pact")

    def is_colony(self, cell: CellView) -> bool:
        """Whether its owner has a village with a lower id, which must have been founded first."""
        return bool(cell.player_id) and self._oldest_village[cell.player_id or 0] != cell.village_id

    def villages_near(self, own: VillageView) -> list[CellView]:
        """Others' villages, the nearest first."""
        if own.id not in self._villages_near:
            self._villages_near[own.id] = _nearest_first(own, self.neighbours)
        return self._villages_near[own.id]

    def oases_near(self, own: VillageView, rules: OasisRules) -> list[CellView]:
        """The oases in a village's reach, the nearest first."""
        if own.id not in self._oases_near:
            reach, square = rules.reach, rules.reach_shape == "square"
            cells = [
                cell
                for cell in self.oases
                if abs(cell.x - own.x) <= reach
                and abs(cell.y - own.y) <= reach
                and (square or distance_squared(own.x, own.y, cell.x, cell.y) <= reach**2)
            ]
            self._oases_near[own.id] = _nearest_first(own, cells)
        return self._oases_near[own.id]

    def note_release(self, released: HeldOasisView, until_ms: int) -> None:
        at = released.x, released.y
        self.spared_until_ms[at] = until_ms
        self.oases = [replace(o, player_id=None) if (o.x, o.y) == at else o for o in self.oases]
        self._oases_near = {}

    def take_in(self, sight: Sight) -> None:
        if sight.cells is not None:
            self._survey(sight, sight.cells)
        page = sight.fellowship.page if sight.fellowship else None
        self.members = frozenset(member.id for member in page.members) if page else frozenset()
        self.treaties = {each.alliance.id: each.state for each in page.treaties} if page else {}
        self.pledges = [pledge for pledge in self.pledges if pledge.until_ms > sight.me.as_of_ms]
        for report in sight.reports:
            self.read_position = report.position
            self._read(sight, report)

    def _read(self, sight: Sight, report: Report) -> None:
        event = report.event
        if type(event) is BattleFought and event.cell:
            if event.attacker.player == sight.me.id:
                if event.mission != "scout":
                    earlier = self.intel.get((event.x, event.y))
                    found = _intel(sight.rules, event, report.at_ms)
                    self.intel[event.x, event.y] = _with_damage(found, earlier, event)
            else:
                self.struck_ms[event.target] = report.at_ms
        elif type(event) is VillageScouted:
            levels = {kind: max(copies, default=0) for kind, copies in event.buildings.items()}
            wall = levels.get(WALL, 0)
            self.intel[event.x, event.y] = Intel(report.at_ms, event.units, wall, levels=levels)
        elif type(event) is VillageConquered:
            self._set_neighbours([c for c in self.neighbours if c.village_id != event.village])
        elif type(event) is OasisLost:
            self.spared_until_ms[event.x, event.y] = report.at_ms + _SURVEY_LASTS_MS[1]

    def _survey(self, sight: Sight, cells: Sequence[CellView]) -> None:
        me = sight.me
        # Those whom it finds on its first survey are taken to have joined when it did.
        joined_ms = me.bonus_until_ms - sight.rules.beginners.bonus_days * DAY_MS
        seen_ms = joined_ms if self.surveyed_ms is None else me.as_of_ms
        self.surveyed_ms = me.as_of_ms
        villages = [cell for cell in cells if cell.kind in ("player_village", "npc_village")]
        self._set_neighbours([cell for cell in villages if cell.player_id != me.id])
        self.oases = [cell for cell in cells if cell.kind == "oasis"]
        self._oases_near = {}
        self.populations, self.alliance_of = {}, {}
        for cell in self.neighbours:
            if player := cell.player_id:
                self.first_seen_ms.setdefault(player, seen_ms)
                self.populations[player] = self.populations.get(player, 0) + (cell.population or 0)
                self.alliance_of[player] = cell.alliance_id or 0

    def _set_neighbours(self, cells: list[CellView]) -> None:
        self.neighbours, self._villages_near, self._oldest_village = cells, {}, {}
        for cell in sorted(cells, key=lambda cell: cell.village_id or 0):
            self._oldest_village.setdefault(cell.player_id or 0, cell.village_id or 0)


def _with_damage(found: Intel, earlier: Intel | None, battle: BattleFought) -> Intel:
    """A battle shows no buildings, so keep those that were scouted, less what the engines did."""
    lowered = {each.building: each.level_after for each in battle.damage}
    levels = {**earlier.levels, **lowered} if earlier and earlier.levels else {}
    return replace(found, wall=lowered.get(WALL, found.wall), levels=levels)


def _nearest_first(own: VillageView, cells: Sequence[CellView]) -> list[CellView]:
    return sorted(cells, key=lambda cell: distance_squared(own.x, own.y, cell.x, cell.y))


def _intel(rules: Ruleset, battle: BattleFought, at_ms: int) -> Intel:
    if battle.defenders is None or battle.odds is None:
        # Nobody came back to tell, so there is more there than was sent.
        return Intel(at_ms, {kind: 4 * n for kind, n in battle.attacker.units.items()}, wall=0)
    left: Counter[str] = Counter()
    for force in battle.defenders:
        left.update(force.survivors)
    carry = sum(rules.units[kind].carry * n for kind, n in battle.attacker.survivors.items())
    loot = battle.loot
    picked_clean = loot is not None and 8 * loot.total() < carry
    return Intel(at_ms, dict(left), battle.odds.wall, picked_clean)
