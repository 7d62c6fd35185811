"""Bots play against an engine in memory, on made-up wall time. Nothing waits."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from heapq import heapify, heapreplace
from typing import Final

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.world import EMPTY_CELL, World
from midgard_contracts.views import CellView, Report, VillageEntry
from midgard_contracts.visibility import Viewer, reports_of
from midgard_projections.live_views import player_view, village_view
from midgard_projections.rows import site_row
from midgard_services.bots.chance import Chance
from midgard_services.bots.memory import SURVEY_RADIUS, Sight
from midgard_services.bots.mind import Bot
from midgard_services.resolver.engine import Engine, Sealed
from midgard_services.resolver.genesis import SYSTEM, creation_order

START_US: Final = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp()) * 1_000_000

_TAKEN_CELL: Final = re.compile(b"[^%c]" % EMPTY_CELL)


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
        self._reports: dict[int, list[Report]] = {bot.id: [] for bot in bots}
        self._turns = [(bot.habits.joins_ms, bot.id) for bot in bots]
        heapify(self._turns)

    def play(self, until_ms: int) -> Iterator[Sealed]:
        """The records up to a game time, or to the victory. A later call goes on from there."""
        while self._unsent:
            yield self._unsent.pop()
        for sealed in self._run(until_ms):
            self._deliver_reports(sealed.record)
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
            if busy := bool(plan):
                yield from engine.submit(self._order(bot, plan.popleft()), wall_us)
            else:
                yield from engine.tick(wall_us)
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
        return Order(command, player=bot.id, key=self._keys.digits(), name=name)

    def _look(self, bot: Bot, now_ms: int) -> list[ClientCommand]:
        world, viewer = self.world, Viewer(bot.id)
        if bot.id not in world.players:
            return []
        me = player_view(world, viewer, now_ms)
        villages = [village_view(world, viewer, own.id, now_ms) for own in me.villages]
        reports, self._reports[bot.id] = self._reports[bot.id], []
        cells = survey(world, me.villages) if bot.memory.wants_survey(now_ms) else None
        return bot.decide(Sight(world.rules, me, villages, reports, cells))

    def _deliver_reports(self, record: Record) -> None:
        for event in record.events:
            for player, shown in reports_of(event).items():
                tag = str(shown.__struct_config__.tag)
                self._reports[player].append(Report(record.position, record.at_ms, tag, shown))


def survey(world: World, villages: Sequence[VillageEntry]) -> list[CellView]:
    """The cells around these villages that are not empty, as the public map shows them."""
    grid, edge = world.grid, world.grid.radius
    tiles: set[int] = set()
    for own in villages:
        west, east = max(own.x - SURVEY_RADIUS, -edge), min(own.x + SURVEY_RADIUS, edge)
        for y in range(max(own.y - SURVEY_RADIUS, -edge), min(own.y + SURVEY_RADIUS, edge) + 1):
            row = _TAKEN_CELL.finditer(world.cells, grid.tile(west, y), grid.tile(east, y) + 1)
            tiles.update(found.start() for found in row)
    return [_cell_view(world, *grid.cell(tile)) for tile in sorted(tiles)]


def _cell_view(world: World, x: int, y: int) -> CellView:
    site = site_row(world, x, y)
    return CellView(
        x=x,
        y=y,
        kind=site.kind,
        zone=world.rules.map.zone_at(x, y),
        reserved=site.tile in world.reserved_tiles,
        oasis_type=site.oasis_type,
        animals=None if site.animals is None else dict(site.animals),
        village_id=site.village_id,
        name=site.name,
        population=site.population,
        player_id=site.player_id,
        player_name=world.players[site.player_id].name if site.player_id else None,
    )
