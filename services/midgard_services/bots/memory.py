"""What a bot sees when it looks, and what it keeps of that."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import DAY_MS, Units
from midgard_contracts.views import CellView, PlayerView, Report, VillageView

SURVEY_RADIUS: Final = 30
SURVEY_EVERY_MS: Final = DAY_MS

Cell = tuple[int, int]


class Sight(Struct, frozen=True):
    """`reports` are the unread ones, oldest first.

    `cells` are those around its villages that are not empty, if the bot asked for a survey.
    """

    rules: Ruleset
    me: PlayerView
    villages: Sequence[VillageView]
    reports: Sequence[Report] = ()
    cells: Sequence[CellView] | None = None


class Intel(Struct, frozen=True):
    """What the last battle at a cell left there. `picked_clean` if the loot ran out."""

    at_ms: int
    units: Units
    wall: int
    picked_clean: bool = False


class Memory(Struct):
    """`populations` are players' totals, as far as it has seen their villages.

    `strikes` are its recent departures from a village for a player's cell, and `struck_ms` is
    when each of its villages was last fought over.
    """

    surveyed_ms: int | None = None
    neighbours: list[CellView] = []
    first_seen_ms: dict[int, int] = {}
    populations: dict[int, int] = {}
    read_position: int = 0
    intel: dict[Cell, Intel] = {}
    strikes: dict[tuple[int, Cell], list[int]] = {}
    struck_ms: dict[int, int] = {}
    war_chests: dict[int, int] = {}
    looked_ms: int | None = None

    def wants_survey(self, now_ms: int) -> bool:
        return self.surveyed_ms is None or now_ms - self.surveyed_ms >= SURVEY_EVERY_MS

    def take_in(self, sight: Sight) -> None:
        if sight.cells is not None:
            self._survey(sight, sight.cells)
        for report in sight.reports:
            self.read_position = report.position
            if isinstance(battle := report.event, BattleFought):
                if battle.attacker.player == sight.me.id:
                    self.intel[battle.x, battle.y] = _intel(sight.rules, battle, report.at_ms)
                else:
                    self.struck_ms[battle.target] = report.at_ms

    def _survey(self, sight: Sight, cells: Sequence[CellView]) -> None:
        me = sight.me
        # Those whom it finds on its first survey are taken to have joined when it did.
        joined_ms = me.bonus_until_ms - sight.rules.beginners.bonus_days * DAY_MS
        seen_ms = joined_ms if self.surveyed_ms is None else me.as_of_ms
        self.surveyed_ms = me.as_of_ms
        self.neighbours = [
            cell
            for cell in cells
            if cell.kind in ("player_village", "npc_village") and cell.player_id != me.id
        ]
        self.populations = {}
        for cell in self.neighbours:
            if player := cell.player_id:
                self.first_seen_ms.setdefault(player, seen_ms)
                self.populations[player] = self.populations.get(player, 0) + (cell.population or 0)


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
