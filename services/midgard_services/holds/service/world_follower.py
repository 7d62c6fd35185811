"""What the holds service knows of a world: its clock, its rules for holds, and its charters.

It reads every record but decodes only the few that can concern holds, so a busy world costs little.
"""

import asyncio
import re
from collections.abc import Callable
from contextlib import aclosing
from typing import Final, Self

import msgspec

from midgard_contracts.chain import Head, hash_of
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.holds import HoldEnded, HoldFounded, TributePaid
from midgard_contracts.events.world import ClockSet, EpochBegun, RoundWon
from midgard_contracts.evolve import fold
from midgard_contracts.holds.records import Seen
from midgard_contracts.records import Record
from midgard_contracts.state.clock import Clock
from midgard_contracts.state.entities import Charter
from midgard_contracts.state.world import World
from midgard_services.infra.bus import Bus, NoAnswerError, RecordLog, SnapshotStore
from midgard_services.infra.snapshots import load_snapshot

CATCH_UP_S: Final = 3.0

# The search skips to the pattern's first letter, so it begins within "type", at a rare one.
_OF_CONCERN: Final = re.compile(
    rb'ype":"(?:hold_|tribute_paid|clock_set|epoch_begun|round_won|ruleset_activated)'
)
_decode: Final = msgspec.json.Decoder(Record).decode


class WorldFollower:
    def __init__(self, log: RecordLog, world: World) -> None:
        self.seed = world.seed
        self.rules = world.rules.holds
        self.clock = world.clock
        self.charters = world.holds
        self.epoch = world.epoch
        self.head = world.head
        self._stopped_ms = world.now_ms if world.winner else None
        self._log = log
        self._moved = asyncio.Condition()

    @classmethod
    async def load(cls, bus: Bus, name: str) -> Self:
        """As of the resolver's snapshot, or else of the world's first record."""
        log = RecordLog(bus, name)
        if loaded := await load_snapshot(SnapshotStore(bus, name).load(), log):
            return cls(log, loaded.world)
        async with aclosing(log.follow(0)) as batches:
            return cls(log, fold(None, _decode((await anext(batches))[0])))

    def now_ms(self, wall_us: int) -> int:
        if self._stopped_ms is not None:
            return self._stopped_ms
        return max(self.clock.anchor_ms, self.clock.game_ms(wall_us))

    def seen_by(self, charter: Charter, wall_us: int) -> Seen:
        return Seen(
            self.epoch,
            self.head.position,
            self.head.hash,
            self.now_ms(wall_us),
            paused=self.clock.paused,
            manual=self.clock.mode == "manual",
            ended=charter.ending is not None,
        )

    async def follow(self, on_change: Callable[[Charter | None], None]) -> None:
        """For ever. It tells of each charter that begins or ends, and with None of the clock."""
        async with aclosing(self._log.follow(self.head.position)) as batches:
            async for lines in batches:
                for record in map(_decode, filter(_OF_CONCERN.search, lines)):
                    for event in record.events:
                        self._apply(event, record, on_change)
                self.head = Head(self.head.position + len(lines), hash_of(lines[-1]))
                async with self._moved:
                    self._moved.notify_all()

    async def catch_up(self, at_least: int = 0, wait_s: float | None = CATCH_UP_S) -> None:
        """Return once all that any client has been told of the world is known here."""
        position = max(at_least, (await self._log.head()).position)
        if not await self.until(lambda: self.head.position >= position, wait_s):
            raise NoAnswerError(f"The holds service has not yet seen position {position}.")

    async def until(self, is_so: Callable[[], bool], wait_s: float | None) -> bool:
        try:
            async with asyncio.timeout(wait_s), self._moved:
                return await self._moved.wait_for(is_so)
        except TimeoutError:
            return False

    def _apply(
        self, event: AnyEvent, record: Record, on_change: Callable[[Charter | None], None]
    ) -> None:
        if ruleset := getattr(event, "ruleset", None):
            self.rules = ruleset.holds
        match event:
            case ClockSet():
                speed, mode = event.speed_thousandths, self.clock.mode
                self.clock = Clock(mode, speed, record.at_ms, record.wall_us, event.paused)
                on_change(None)
            case EpochBegun():
                self.epoch = event.epoch
            case RoundWon():
                self._stopped_ms = record.at_ms
            case HoldFounded():
                charter = Charter(event.hold, event.player, event.village, record.at_ms)
                self.charters[event.hold] = charter
                on_change(charter)
            case TributePaid():
                self.charters[event.hold].paid.append(event.stronghold)
            case HoldEnded():
                self.charters[event.hold].ending = event.ending
                on_change(self.charters[event.hold])
