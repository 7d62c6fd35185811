"""One village during one look: what is left to spend as a bot makes up its mind."""

from collections import Counter

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.villages import TrainUnits, UpgradeBuilding
from midgard_contracts.values import Resources
from midgard_contracts.views import VillageView
from midgard_services.bots.chance import Chance
from midgard_services.bots.memory import Memory, Sight
from midgard_services.bots.temperaments import Temperament
from midgard_services.villages.training import training_terms


class Steward:
    """Concerns give their commands through it, so that none spends what another has spent.

    `levels` count the queued jobs, `army` the units that are away or in training, and
    `spare_wheat` is the hourly surplus once all of those eat.
    """

    def __init__(
        self,
        sight: Sight,
        village: VillageView,
        temperament: Temperament,
        memory: Memory,
        chance: Chance,
    ) -> None:
        self.rules = rules = sight.rules
        self.me = sight.me
        self.village = village
        self.now_ms = village.as_of_ms
        self.temperament = temperament
        self.memory = memory
        self.chance = chance
        self.commands: list[ClientCommand] = []
        self.stock = village.stock
        self.at_home = dict(village.units)
        self.free_jobs = rules.villages.build_queue - len(village.build_queue)
        self.levels = {kind: list(levels) for kind, levels in village.buildings.items()}
        for job in village.build_queue:
            self.levels[job.building][job.index] = job.level
        self.army = Counter(village.units)
        for march in village.marches:
            self.army.update(march.units or {})
        self.spare_wheat = village.production.wheat - village.upkeep
        for batch in village.training_queue:
            self.army[batch.unit] += batch.left
            self.spare_wheat -= rules.units[batch.unit].upkeep * batch.left

    def standing(self, building: str) -> int:
        """The finished level of the highest copy."""
        return max(self.village.buildings.get(building, (0,)))

    def next_cost(self, building: str) -> Resources | None:
        """The price of raising the lowest copy, if the rules allow that now."""
        figures = self.rules.buildings.get(building)
        if figures is None or any(self.standing(b) < level for b, level in figures.needs.items()):
            return None
        level = figures.levels.get(min(self.levels[building]) + 1)
        return level.cost if level else None

    def upgrade(self, building: str) -> bool:
        """Raise the lowest copy, if that can be done."""
        cost = self.next_cost(building)
        if self.free_jobs <= 0 or cost is None or not self.stock.covers(cost):
            return False
        levels = self.levels[building]
        index = levels.index(min(levels))
        levels[index] += 1
        self.stock -= cost
        self.free_jobs -= 1
        self.commands.append(UpgradeBuilding(self.village.id, building, index))
        return True

    def set_aside(self, cost: Resources) -> None:
        self.stock -= cost.capped(self.stock)

    def can_train(self, kind: str) -> bool:
        unit = self.rules.units.get(kind)
        return unit is not None and self.standing(unit.trained_at) >= unit.level

    def train(self, kind: str, budget: int, until_ms: int) -> int:
        """Train what the budget, the stock, the wheat and the time allow. Returns what it cost."""
        unit = self.rules.units[kind]
        queue = [b for b in self.village.training_queue if b.building == unit.trained_at]
        if len(queue) >= self.rules.villages.training_queue:
            return 0
        cost, each_ms = training_terms(self.rules, kind, self.standing(unit.trained_at))
        free_ms = queue[-1].done_ms if queue else self.now_ms
        kept_wheat = self.village.production.wheat * (100 - self.temperament.wheat_percent) // 100
        limits = (
            *zip(self.stock.amounts(), cost.amounts(), strict=True),
            (budget, cost.total()),
            (until_ms - free_ms, each_ms),
            (self.spare_wheat - kept_wheat, unit.upkeep),
        )
        count = min((have // each for have, each in limits if each), default=0)
        if count <= 0:
            return 0
        self.stock -= cost * count
        self.army[kind] += count
        self.spare_wheat -= unit.upkeep * count
        self.commands.append(TrainUnits(self.village.id, kind, count))
        return cost.total() * count
