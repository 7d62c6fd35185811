"""Cheats to plant among honest bots, so that `midgard suspects` can be measured.

They act only by commands. What makes them cheats is that they tell each other where they live.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from midgard_contracts.commands import COMMANDS_OF, ClientCommand
from midgard_contracts.commands.combat import Raid
from midgard_contracts.commands.movements import SendResources
from midgard_contracts.commands.villages import NoteActivity, TrainUnits, UpgradeBuilding
from midgard_contracts.ruleset.schema import MARKET, WALL
from midgard_contracts.values import HOUR_MS, MINUTE_MS, RESOURCES, SECOND_MS
from midgard_contracts.views import VillageView
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.habits import Habits
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.sight import Sight

# The share of its sittings that a feeder gives to its master, and a metronome's beat and jitter.
DEVOTION_PERCENT: Final = (30, 90)
BEAT_MINUTES: Final = (10, 60)
JITTER_PERCENT: Final = (0, 4)

_RAID_EVERY_MS: Final = 8 * HOUR_MS
_LEAST_SHIPMENT: Final = 200


@dataclass
class Plot:
    """`bots` is the whole roster. `masters` fills in, by feeder, as the round is played."""

    bots: list[Bot] = field(default_factory=list)
    traders: set[int] = field(default_factory=set)
    victims: set[int] = field(default_factory=set)
    metronomes: set[int] = field(default_factory=set)
    masters: dict[int, int] = field(default_factory=dict)
    homes: dict[int, VillageView] = field(default_factory=dict)


def plant_cheats(bots: Sequence[Bot], seed: int, each: int) -> Plot:
    """Turn `each` of the bots into feeders by trade, as many into willing victims, and as many
    into metronomes. A feeder's nearest fitting neighbour becomes its master."""
    if not 0 <= 5 * each <= len(bots):
        raise ValueError("there must be five bots for each cheat of one kind")
    chance, plot = Chance(f"{seed:064x}", "cheats"), Plot()
    plot.bots = [_Plotter(bot, plot, Chance(chance.digits(), "plot")) for bot in bots]
    spare = list(plot.bots)
    for _ in range(each):
        trader, victim, metronome = (spare.pop(chance.below(len(spare))) for _ in range(3))
        plot.traders.add(trader.id)
        plot.victims.add(victim.id)
        plot.metronomes.add(metronome.id)
        metronome.habits = _Timer(Chance(chance.digits(), "timer"), metronome.habits)
    return plot


class _Timer(Habits):
    def __init__(self, chance: Chance, human: Habits) -> None:
        vars(self).update(vars(human))
        self._luck = chance
        self._beat_ms = chance.between(*BEAT_MINUTES) * MINUTE_MS
        self._jitter_ms = self._beat_ms * chance.between(*JITTER_PERCENT) // 100

    def pause_ms(self) -> int:
        return self._luck.between(SECOND_MS, 2 * SECOND_MS)

    def next_look_ms(self, now_ms: int, busy: bool) -> int:
        beat_ms = self._beat_ms
        return (now_ms // beat_ms + 1) * beat_ms + self._luck.between(0, self._jitter_ms)


class _Plotter(Bot):
    """It plays as the honest bot would, unless the plot has a part for it."""

    def __init__(self, honest: Bot, plot: Plot, chance: Chance) -> None:
        vars(self).update(vars(honest))
        self._plot = plot
        self._luck = chance
        self._devotion = chance.between(*DEVOTION_PERCENT)
        self._raided_ms = 0

    def decide(self, sight: Sight) -> list[ClientCommand]:
        commands, plot = super().decide(sight), self._plot
        if not sight.villages:
            return commands
        home = plot.homes[self.id] = sight.villages[0]
        if self.id in plot.victims:
            commands = [each for each in commands if not _protects(each)]
        if self.id in plot.traders or self.id in plot.victims:
            master = self._master(sight, home)
            if master and self._luck.happens(self._devotion):
                # A victim only looks in, and leaves its stock to be fetched.
                return _ship(sight, home, master) if self.id in plot.traders else [NoteActivity()]
        return self._raid(sight, home) or commands

    def _master(self, sight: Sight, home: VillageView) -> VillageView | None:
        plot = self._plot
        fair_play = sight.rules.fair_play
        is_grown = not fair_play or home.population >= fair_play.protected_under_population
        if self.id not in plot.masters and is_grown and home.as_of_ms >= sight.me.shield_until_ms:
            taken = {*plot.traders, *plot.victims, *plot.metronomes, *plot.masters.values()}
            distances = {
                player: (other.x - home.x) ** 2 + (other.y - home.y) ** 2
                for player, other in plot.homes.items()
                if player not in taken and (self.id in plot.traders or _raiders(sight, other))
            }
            if distances:
                plot.masters[self.id] = min(distances, key=distances.__getitem__)
        return plot.homes.get(plot.masters.get(self.id, 0))

    def _raid(self, sight: Sight, home: VillageView) -> list[ClientCommand]:
        plot, units = self._plot, _raiders(sight, home)
        victims = [each for each in plot.victims if plot.masters.get(each) == self.id]
        if not (victims and units) or home.as_of_ms < self._raided_ms + _RAID_EVERY_MS:
            return []
        self._raided_ms, victim = home.as_of_ms, plot.homes[victims[0]]
        return [Raid(village=home.id, x=victim.x, y=victim.y, units=units)]


def _protects(command: ClientCommand) -> bool:
    """An ally could not raid it."""
    is_wall = isinstance(command, UpgradeBuilding) and command.building == WALL
    return is_wall or isinstance(command, TrainUnits | COMMANDS_OF["alliances"])


def _raiders(sight: Sight, home: VillageView) -> dict[str, int]:
    return {kind: count for kind, count in home.units.items() if sight.rules.units[kind].carry}


def _ship(sight: Sight, home: VillageView, master: VillageView) -> list[ClientCommand]:
    """All that the free merchants can carry, or else work on the market."""
    market = sight.rules.buildings[MARKET]
    merchants = market.effect_at(max(home.buildings[MARKET]))
    free = merchants - sum(march.merchants or 0 for march in home.marches)
    if free <= 0:
        lacking = (
            name for name, level in market.needs.items() if max(home.buildings[name]) < level
        )
        return [UpgradeBuilding(home.id, next(lacking, MARKET))]
    most = free * sight.rules.trade.merchant_carry // len(RESOURCES)
    stock = zip(RESOURCES, home.stock.amounts(), strict=True)
    load = {resource: min(amount, most) for resource, amount in stock if amount}
    if sum(load.values()) < _LEAST_SHIPMENT:
        return []
    return [SendResources(village=home.id, x=master.x, y=master.y, resources=load)]
