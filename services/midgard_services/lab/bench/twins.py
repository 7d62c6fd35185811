"""A world with any number of twins of each player, who all do what the original did next.

Bots would take hours to play a world of ten times the size. A twin has the original's villages on
the nearest free cells, with their buildings, stock, queues and timers, and with all their units at
home. It has no marches, offers, oases or alliance until the script makes them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeVar

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands import ClientCommand
from midgard_contracts.records import Order
from midgard_contracts.state.entities import Entity, Player, Village
from midgard_contracts.state.snapshot import decode_snapshot
from midgard_contracts.state.world import World
from midgard_services.lab.bench.result import BenchError
from midgard_services.lab.bench.workload import Move
from midgard_services.resolver.keys import KeyMemory

E = TypeVar("E", bound=Entity)

# Above every id, and a prime, so that twins fall in different parts of a digest.
_STRIDE: Final = 10_000_000_019
_MAX_SHIFT: Final = 20
_REACH: Final = range(-_MAX_SHIFT, _MAX_SHIFT + 1)
_SHIFTS: Final = sorted((dx * dx + dy * dy, dx, dy) for dx in _REACH for dy in _REACH)


class Twins:
    def __init__(self, state: bytes, count: int) -> None:
        self._original, keys = decode_snapshot(state)
        self._offsets = [_STRIDE * twin for twin in range(1, count + 1)]
        self.world = _without_players(decode_snapshot(state)[0])
        self.keys = msgspec.msgpack.decode(keys, type=KeyMemory)
        latest, self.keys.latest = self.keys.latest, {}
        for player in self._original.players.values():
            for offset in self._offsets:
                self._add_player(player, offset)
                self.keys.latest[player.id + offset] = bytearray(latest.get(player.id, b""))
        self._add_timers()

    def orders(self, script: Sequence[Move]) -> Iterator[tuple[int, Order]]:
        """Each with its game time. A march on a player goes to the twin of the same number."""
        for move in script:
            command: Any = msgspec.json.decode(move.body, type=ClientCommand)
            if not hasattr(command, "village"):  # an alliance's business, mostly
                continue
            site = self._original.site_at(command.x, command.y) if hasattr(command, "x") else None
            for offset in self._offsets:
                changes = {"village": command.village + offset}
                if site and (twin := self.world.villages.get(site.id + offset)):
                    changes |= {"x": twin.x, "y": twin.y}
                order = Order(replace(command, **changes), move.player + offset, key=move.key)
                yield move.at_ms, order

    def _add_player(self, player: Player, offset: int) -> None:
        twin = self.world.players[player.id + offset] = _twin_of(player, offset)
        twin.villages = [village + offset for village in player.villages]
        twin.alliance = twin.hold = 0
        for village in player.villages:
            self._add_village(self._original.villages[village], offset)

    def _add_village(self, village: Village, offset: int) -> None:
        original, world = self._original, self.world
        twin = world.villages[village.id + offset] = _twin_of(village, offset)
        twin.player += offset
        twin.x, twin.y = _free_cell_near(world, village)
        twin.jobs = [_twin_of(job, offset) for job in village.jobs]
        twin.batches = [batch + offset for batch in village.batches]
        twin.marches, twin.incoming, twin.guests, twin.abroad = [], [], [], []
        twin.oases, twin.offers, twin.strikes = [], [], {}
        units = Counter(village.units)
        for march in village.marches:
            units.update(original.marches[march].units)
        for garrison in village.abroad:
            units.update(original.garrisons[garrison].units)
        twin.units = dict(units)
        for batch in village.batches:
            world.batches[batch + offset] = _twin_of(original.batches[batch], offset)
            world.batches[batch + offset].village = twin.id
        world.occupy(twin)

    def _add_timers(self) -> None:
        world, timers = self.world, self._original.agenda.entries.values()
        for due_ms, _, _, kind, subject in [entry for each in timers for entry in each.values()]:
            for twin in (subject + offset for offset in self._offsets):
                if twin in world.players or twin in world.villages or twin in world.batches:
                    world.agenda.schedule(kind, twin, due_ms)


def _without_players(world: World) -> World:
    villages = {
        each.id: replace(each, incoming=[]) for each in world.villages.values() if not each.player
    }
    oases = {
        each.id: replace(each, player=0, village=0, incoming=[]) for each in world.oases.values()
    }
    for kind, entries in world.agenda.entries.items():
        for subject in entries.keys() - villages.keys() - oases.keys():
            world.agenda.cancel(kind, subject)
    kept = ("seed", "rules", "rules_revision", "clock", "reserved", "agenda", "position", "hash")
    fields = {name: getattr(world, name) for name in (*kept, "now_ms", "wall_us", "orders")}
    return World(**fields, villages=villages, oases=oases)


def _twin_of(entity: E, offset: int) -> E:
    twin = msgspec.msgpack.decode(msgspec.msgpack.encode(entity), type=type(entity))
    twin.id += offset
    return twin


def _free_cell_near(world: World, village: Village) -> tuple[int, int]:
    for _, dx, dy in _SHIFTS:
        x, y = village.x + dx, village.y + dy
        if world.grid.holds(x, y) and not world.site_at(x, y):
            return x, y
    raise BenchError("The map has no room for ten times its players. Give fewer --players.")
