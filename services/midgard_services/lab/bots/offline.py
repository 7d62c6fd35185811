"""Bots play against an engine in memory, on made-up wall time. Nothing waits."""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from heapq import heapify, heapreplace
from typing import Final

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.records import Order
from midgard_contracts.ruleset.schema import Ruleset
from midgard_services.commands.alliance_names import with_name_keys
from midgard_services.game.engine import Engine, Sealed
from midgard_services.game.genesis import SYSTEM, creation_order
from midgard_services.lab.bots.chance import Chance
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.offline_views import OfflineViews

START_US: Final = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp()) * 1_000_000


class Round:
    """A new wall-clock world at speed 1. Its records follow from the arguments alone."""

    def __init__(
        self,
        rules: Ruleset,
        seed: int,
        bots: Sequence[Bot],
        start_us: int = START_US,
        operator: str = SYSTEM,
    ) -> None:
        creation = creation_order(rules, seed, operator=operator)
        self._engine, first = Engine.create(creation, start_us)
        self.world = self._engine.world
        self._unsent = [first]
        self._bots = {bot.id: bot for bot in bots}
        self._keys = Chance(self.world.seed, "keys")
        self._plans = {bot.id: deque[ClientCommand]([JoinWorld()]) for bot in bots}
        self._views = OfflineViews(self.world)
        self._turns = [(bot.habits.joins_ms, bot.id) for bot in bots]
        heapify(self._turns)

    def play(self, until_ms: int) -> Iterator[Sealed]:
        """The records up to a game time, or to the victory. A later call goes on from there."""
        while self._unsent:
            yield self._unsent.pop()
        for sealed in self._run(until_ms):
            self._views.follow(sealed.record)
            yield sealed

    def _run(self, until_ms: int) -> Iterator[Sealed]:
        turns, engine, world = self._turns, self._engine, self.world
        while turns and turns[0][0] <= until_ms and not world.winner:
            now_ms, bot_id = turns[0]
            bot, plan, wall_us = (
                self._bots[bot_id],
                self._plans[bot_id],
                world.clock.wall_us(now_ms),
            )
            yield from engine.tick(wall_us)
            if world.winner:
                return
            if busy := bool(plan):
                yield from engine.submit(self._order(bot, plan.popleft()), wall_us)
            else:
                plan.extend(self._look(bot, now_ms))
            # A newcomer looks around at once.
            if plan or (busy and bot.memory.looked_ms is None and bot_id in world.players):
                next_ms = now_ms + bot.habits.pause_ms()
            else:
                next_ms = bot.habits.next_look_ms(now_ms, busy)
            heapreplace(turns, (next_ms, bot_id))
        yield from engine.tick(world.clock.wall_us(until_ms))

    def _order(self, bot: Bot, command: ClientCommand) -> Order:
        name = bot.name if isinstance(command, JoinWorld) else ""
        if type(command) is FoundAlliance:
            command = with_name_keys(command)
        return Order(command, player=bot.id, key=self._keys.digits(), name=name)

    def _look(self, bot: Bot, now_ms: int) -> list[ClientCommand]:
        if bot.id not in self.world.players:
            return []
        return bot.decide(self._views.sight(bot, now_ms))
