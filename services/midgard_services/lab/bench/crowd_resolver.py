"""A resolver without the bus, in a process of its own: `python -m THIS STATE ORDERS`.

STATE is a snapshot, and each line of ORDERS is a game time with an order. It prints its `Cost`.
"""

import sys
import time
from pathlib import Path

import msgspec
import psutil

from midgard_contracts.records import Order
from midgard_contracts.state.snapshot import decode_snapshot, pack
from midgard_services.game.engine import Engine
from midgard_services.infra.garbage import collect_garbage_seldom
from midgard_services.resolver.keys import KeyMemory
from midgard_services.resolver.replica import Replica


class Cost(msgspec.Struct):
    players: int
    orders: int = 0
    accepted: int = 0
    records: int = 0
    snapshots: int = 0
    cpu_s: float = 0
    memory_bytes: int = 0


def _resolve(state: Path, orders: Path) -> Cost:
    collect_garbage_seldom()
    world, keys = decode_snapshot(state.read_bytes())
    replica = Replica(world, msgspec.msgpack.decode(keys, type=KeyMemory))
    del keys
    engine, cost, process = Engine(world), Cost(len(world.players)), psutil.Process()
    decode, started = msgspec.json.Decoder(tuple[int, Order]).decode, time.process_time()
    with orders.open("rb") as lines:
        for at_ms, order in map(decode, lines):
            replica.keys.position_of(order)
            for record, _ in engine.submit(order, world.clock.wall_us(at_ms)):
                replica.keys.fold(record)
                cost.records += 1
                cost.accepted += bool(record.order and not record.refusal)
            cost.orders += 1
            if snapshot := replica.snapshot_if_due():
                pack(snapshot)
                cost.snapshots += 1
                cost.memory_bytes = max(cost.memory_bytes, process.memory_info().rss)
    cost.cpu_s = time.process_time() - started
    cost.memory_bytes = max(cost.memory_bytes, process.memory_info().rss)
    return cost


if __name__ == "__main__":
    print(msgspec.json.encode(_resolve(*map(Path, sys.argv[1:]))).decode())
