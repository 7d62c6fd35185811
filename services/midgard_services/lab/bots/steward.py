"""One village during one look: what is left to spend as a bot makes up its mind."""

from collections import Counter

from midgard_contracts.commands.villages import TrainUnits, UpgradeBuilding
from midgard_contracts.geometry import distance_squared
from midgard_contracts.values import Resources, Units
from midgard_contracts.views import CellView, VillageView
from midgard_services.game.movements.travel import speed_of, travel_ms
from midgard_services.game.villages.training import training_terms
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.memory import Memory, Pledge
from midgard_services.lab.bots.sight import Sight
from midgard_services.lab.bots.temperaments import Temperament
from midgard_services.lab.bots.turn import Turn


class Steward(Turn):
    """Concerns give their commands through it, so that none spends what another has spent.

    `levels` count the queued jobs, `army` the units that are away or in training, and
    `spare_wheat` is the hourly surplus once all of those eat. `at_home` leaves out the units that
    wait for a timed march. `goals` are the buildings and levels that concerns ask for.
    """

    def __init__(
        self,
        sight: Sight,
        village: VillageView,
        temperament: Temperament,
        memory: Memory,
        chance: Chance,
    ) -> None:
        super().__init__(sight, temperament, memory, chance)
        self.village = village
        self.is_seat = village.id == sight.villages[0].id
        self.stock = village.stock
        self.free_merchants = village.free_merchants
        self.goals: list[tuple[str, int]] = []
        self.at_home = dict(village.units)
        for pledge in memory.pledges:
            if pledge.village == village.id:
                self.take(pledge.units)
        self.free_jobs = self.rules.villages.build_queue - len(village.build_queue)
        self.levels = {kind: list(levels) for kind, levels in village.buildings.items()}
        for job in village.build_queue:
            self.levels[job.building][job.index] = job.level
        self.army = Counter(village.units)
        for march in village.marches:
            self.army.update(march.units)
        for garrison in village.garrisons:
            self.army.update(garrison.units)
        self.spare_wheat = village.production.wheat - village.upkeep
        for batch in village.training_queue:
            self.army[batch.unit] += batch.left
            self.spare_wheat -= self.rules.units[batch.unit].upkeep * batch.left

    def standing(self, building: str) -> int:
        """The finished level of the highest copy."""
        return max(self.village.buildings.get(building, (0,)))

    def field_level(self) -> int:
        """The mean, rounded down."""
        kinds = [kind for kind, building in self.rules.buildings.items() if building.produces]
        fields = [level for kind in kinds for level in self.levels[kind]]
        return sum(fields) // len(fields)

    def idle_buildings(self) -> list[str]:
        """Those that train only the corps, which a bot keeps in its first village alone."""
        units, temperament = self.rules.units, self.temperament
        used = {units[kind].trained_at for kind in temperament.army if kind in units}
        used.add(self.rules.oases.slot_building)
        corps = dict.fromkeys(units[kind].trained_at for kind in temperament.corps if kind in units)
        return [] if self.is_seat else [building for building in corps if building not in used]

    def next_cost(self, building: str) -> Resources | None:
        """The price of raising the lowest copy, if the rules allow that now."""
        figures = self.rules.buildings.get(building)
        level = figures and figures.levels.get(min(self.levels[building]) + 1)
        if not figures or not level or any(self.standing(b) < n for b, n in figures.needs.items()):
            return None
        return level.cost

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

    def price_of(self, kind: str) -> Resources:
        return self._terms(kind)[0]

    def free_ms(self, building: str) -> int:
        """When a training building has worked off its queue."""
        queue = self.village.training_queue
        return max([b.done_ms for b in queue if b.building == building], default=self.now_ms)

    def affordable(self, kind: str, budget: int, until_ms: int, wheat_percent: int) -> int:
        """How many the budget and the time allow, before units eat that share of the wheat."""
        unit, (cost, each_ms) = self.rules.units[kind], self._terms(kind)
        kept_wheat = self.village.production.wheat * (100 - wheat_percent) // 100
        limits = (
            (budget, cost.total()),
            (until_ms - self.free_ms(unit.trained_at), each_ms),
            (self.spare_wheat - kept_wheat, unit.upkeep),
        )
        return min((have // each for have, each in limits if each), default=0)

    def train(self, kind: str, most: int) -> int:
        """Train as many of those as the stock allows. Returns what they cost."""
        if most <= 0:
            return 0
        unit, cost = self.rules.units[kind], self.price_of(kind)
        prices = zip(self.stock.amounts(), cost.amounts(), strict=True)
        count = min([most] + [have // each for have, each in prices if each])
        queued = sum(batch.building == unit.trained_at for batch in self.village.training_queue)
        if count <= 0 or queued >= self.rules.villages.training_queue:
            return 0
        self.stock -= cost * count
        self.army[kind] += count
        self.spare_wheat -= unit.upkeep * count
        self.commands.append(TrainUnits(self.village.id, kind, count))
        return cost.total() * count

    def way_ms(self, x: int, y: int, units: Units) -> int:
        squared = distance_squared(self.village.x, self.village.y, x, y)
        return travel_ms(squared, speed_of(self.rules, units))

    def take(self, units: Units) -> None:
        """These are spoken for."""
        for kind, count in units.items():
            if (left := self.at_home.get(kind, 0) - count) > 0:
                self.at_home[kind] = left
            else:
                self.at_home.pop(kind, None)

    def shun(self, cell: CellView, for_ms: int) -> None:
        self.memory.shunned_until_ms[self.village.id, cell.x, cell.y] = self.now_ms + for_ms

    def pledge(self, units: Units, until_ms: int) -> None:
        """These are spoken for until a timed march has left with them."""
        self.take(units)
        self.memory.pledges.append(Pledge(self.village.id, units, until_ms))

    def _terms(self, kind: str) -> tuple[Resources, int]:
        return training_terms(self.rules, kind, self.standing(self.rules.units[kind].trained_at))
