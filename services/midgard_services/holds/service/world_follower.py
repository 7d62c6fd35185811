"""Follows the world's log, so that holds know its clock, its rules and their charters."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Final, Self

from midgard_contracts.chain import ChainReader
from midgard_contracts.events.holds import HoldEnded, HoldFounded
from midgard_contracts.events.players import VacationChanged
from midgard_contracts.events.world import ClockSet
from midgard_contracts.evolve import fold
from midgard_contracts.holds.records import Seen
from midgard_contracts.records import Record
from midgard_contracts.state.entities import Charter
from midgard_contracts.state.world import World
from midgard_services.holds.service.world_outline import WorldOutline
from midgard_services.infra.bus import Bus, NoAnswerError, RecordLog, SnapshotStore
from midgard_services.infra.snapshots import load_snapshot

CATCH_UP_S: Final = 3.0
_RECORDS_PER_TURN: Final = 64


class WorldFollower:
    """`outline` and its facts, `world`, are changed in place as records arrive."""

    def __init__(self, log: RecordLog, world: World) -> None:
        self.outline = WorldOutline(world)
        self.world = self.outline.facts
        self._log = log
        self._moved = asyncio.Condition()

    @classmethod
    async def load(cls, bus: Bus, name: str) -> Self:
        """Start from the resolver's snapshot, or from the first record if there is none."""
        log = RecordLog(bus, name)
        if loaded := await load_snapshot(SnapshotStore(bus, name).load(), log):
            return cls(log, loaded.world)
        async with aclosing(log.follow(0)) as batches:
            return cls(log, fold(None, ChainReader(Record).read((await anext(batches))[0])))

    def seen_by(self, charter: Charter, wall_us: int) -> Seen:
        """What a hold's next record notes about the world."""
        world = self.world
        return Seen(
            world.epoch,
            world.position,
            world.hash,
            world.time_at(wall_us),
            paused=world.clock.paused,
            manual=world.clock.mode == "manual",
            ended=charter.ending is not None,
            revision=world.rules_revision,
            away=self.outline.is_away(charter.player),
        )

    async def follow(self, on_change: Callable[[Charter | None], None]) -> None:
        """Follow the log until cancelled.

        `on_change` is called with each charter that begins or ends, or whose owner's vacation does,
        and with None when the clock is set.
        """
        async with aclosing(self._log.follow(self.world.position)) as batches:
            async for lines in batches:
                for count, line in enumerate(lines, 1):
                    self._take(line, on_change)
                    if count % _RECORDS_PER_TURN == 0:
                        await asyncio.sleep(0)  # so that a long batch delays no hold's tick
                async with self._moved:
                    self._moved.notify_all()

    async def catch_up(self, at_least: int = 0, wait_s: float | None = CATCH_UP_S) -> None:
        """Wait for the log's present head, so that no client knows more of the world than this."""
        position = max(at_least, (await self._log.head()).position)
        if not await self.until(lambda: self.world.position >= position, wait_s):
            raise NoAnswerError(f"The holds service has not yet seen position {position}.")

    async def until(self, condition: Callable[[], bool], wait_s: float | None) -> bool:
        """Wait until a condition on the world is true. Returns False if time runs out first."""
        try:
            async with asyncio.timeout(wait_s), self._moved:
                return await self._moved.wait_for(condition)
        except TimeoutError:
            return False

    def _take(self, line: bytes, on_change: Callable[[Charter | None], None]) -> None:
        for event in self.outline.take(line):
            if isinstance(event, ClockSet):
                on_change(None)
            elif isinstance(event, HoldFounded | HoldEnded):
                on_change(self.world.holds[event.hold])
            elif isinstance(event, VacationChanged) and (
                charter := self.outline.latest_charter(event.player)
            ):
                on_change(charter)
