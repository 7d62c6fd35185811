"""Five armies of every player land in the same millisecond, each in another player's village."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import aclosing
from heapq import nsmallest
from typing import Final

import msgspec

from midgard_contracts.commands import AnyCommand
from midgard_contracts.commands.admin import GrantUnits, SetBuilding, SetSpeed
from midgard_contracts.commands.combat import Attack
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.geometry import distance_squared
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.state.entities import Village
from midgard_contracts.values import HOUR_MS, SECOND_MS
from midgard_services.game.engine import Engine, Sealed
from midgard_services.game.genesis import SYSTEM, creation_order
from midgard_services.game.movements.travel import speed_of, way_ms
from midgard_services.infra.archive import write_archive
from midgard_services.infra.bus import RecordLog
from midgard_services.lab.bench.load import PATIENCE_S
from midgard_services.lab.bench.result import BenchError, Figure, at_least, at_most
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.rounds import SEED
from midgard_services.lab.bench.server import REAL_TIME
from midgard_services.lab.bench.workload import WORLD
from midgard_services.lab.bots.offline import START_US

_ARMIES_EACH: Final = 5
_ARMY: Final = {"bondi": 12, "berserker": 4, "ulfhednar": 2}
_GUARD: Final = {"skjaldmaer": 60, "huskarl": 30}

_decode_record: Final = msgspec.json.Decoder(Record).decode


async def measure_landing(rig: Rig) -> list[Figure]:
    staging, archive = _Staging(), rig.scratch / "landing.jsonl"
    rig.say("Sending the armies on their way…")
    warning_ms = round(SECOND_MS * min(rig.seconds, 2))
    write_archive(archive, WORLD, staging.lines(max(2, len(rig.workload.names)), warning_ms))
    async with aclosing(rig.beside("landing", lambda _: True, archive)) as beside:
        log = RecordLog((await beside.server()).bus, WORLD)
        arrivals = await _watch(log, staging.world.position, len(staging.departed))
    records = [(seen_s, _decode_record(line)) for seen_s, line in arrivals]
    landed = [
        event.march
        for _, record in records
        for event in record.events
        if isinstance(event, BattleFought)
    ]
    late_ms = max(1_000 * seen_s - record.wall_us / 1_000 for seen_s, record in records)
    in_order = int(landed == staging.departed)
    return [
        Figure("landing_armies", len(landed), "armies fought"),
        Figure("landing_ms", round(late_ms), "ms until the last was stored", at_most(SECOND_MS)),
        Figure("landing_in_order", in_order, "if all did, in the order they left", at_least(1)),
    ]


async def _watch(log: RecordLog, after: int, count: int) -> list[tuple[float, bytes]]:
    """The next arrivals' lines, each with the wall time at which it was read."""
    arrivals: list[tuple[float, bytes]] = []
    try:
        async with asyncio.timeout(PATIENCE_S), aclosing(log.follow(after)) as batches:
            while len(arrivals) < count:
                lines, now_s = await anext(batches), time.time()
                arrivals += [(now_s, line) for line in lines if b'"kind":"arrival"' in line]
    except TimeoutError:
        raise BenchError(f"Only {len(arrivals):,} of {count:,} armies landed.") from None
    return arrivals[:count]


class _Staging:
    """A new world, played offline up to just before the landing."""

    def __init__(self) -> None:
        creation = creation_order(load_ruleset("midgard"), SEED)
        self._engine, self._first = Engine.create(creation, START_US)
        self.world = self._engine.world
        self.departed: list[int] = []

    def lines(self, players: int, warning_ms: int) -> Iterator[bytes]:
        for record, line in self._records(players, warning_ms):
            if record.refusal:
                raise BenchError(f"The landing cannot be set up: {record.refusal.detail}")
            self.departed += [each.march for each in record.events if type(each) is MarchStarted]
            yield line

    def _records(self, players: int, warning_ms: int) -> Iterator[Sealed]:
        yield self._first
        for player in range(1, players + 1):
            yield from self._give(JoinWorld(), 0, player)
        villages = [village for village in self.world.villages.values() if village.player]
        now_ms = self.world.rules.beginners.shield_hours * HOUR_MS
        units = _GUARD | {kind: _ARMIES_EACH * count for kind, count in _ARMY.items()}
        for village in villages:
            # Enough people to be fair game, and enough wheat for the units.
            for kind, building in self.world.rules.buildings.items():
                yield from self._give(SetBuilding(village.id, kind, len(building.levels)), now_ms)
            yield from self._give(GrantUnits(village.id, units), now_ms)
        ways = [(home, foe) for home in villages for foe in _neighbours(home, villages)]
        speed = speed_of(self.world.rules, _ARMY)
        lands_ms = now_ms + max(way_ms(home, foe.x, foe.y, speed) for home, foe in ways)
        for home, foe in ways:
            attack = Attack(home.id, foe.x, foe.y, _ARMY, arrive_at_ms=lands_ms)
            yield from self._give(attack, now_ms, home.player)
        # An imported world goes on from the time of its last record.
        yield from self._give(SetSpeed(REAL_TIME), lands_ms - warning_ms)

    def _give(self, command: AnyCommand, at_ms: int, player: int = 0) -> Iterator[Sealed]:
        name = f"Player {player}" if isinstance(command, JoinWorld) else ""
        order = Order(command, player, operator="" if player else SYSTEM, name=name)
        return self._engine.submit(order, self.world.clock.wall_us(at_ms))


def _neighbours(home: Village, villages: list[Village]) -> list[Village]:
    def distance(other: Village) -> int:
        return distance_squared(home.x, home.y, other.x, other.y)

    return nsmallest(_ARMIES_EACH + 1, villages, key=distance)[1:]
