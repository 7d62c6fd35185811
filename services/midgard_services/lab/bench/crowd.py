"""What an order costs the resolver with ten times the players, who are all as active."""

from typing import Final

import msgspec

from midgard_contracts.state.snapshot import encode_snapshot
from midgard_contracts.values import HOUR_MS
from midgard_services.lab.bench import crowd_resolver
from midgard_services.lab.bench.crowd_resolver import Cost
from midgard_services.lab.bench.processes import first_line, running
from midgard_services.lab.bench.result import BenchError, Figure, at_least, at_most, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.twins import Twins

# Long enough for a world of either size to take a snapshot.
_PLAYED_MS: Final = 40 * HOUR_MS
_MEMORY_AIM_MB: Final = 500


async def measure_crowd(rig: Rig) -> list[Figure]:
    few, many = await _cost(rig, 1), await _cost(rig, 10)
    few_us, many_us = (1e6 * cost.cpu_s / cost.orders for cost in (few, many))
    memory_mb = round(many.memory_bytes / 1e6)
    return [
        *_figures("crowd_1x", few, few_us),
        *_figures("crowd_10x", many, many_us),
        ratio("cost_at_10x_players", many_us, few_us, "the cost", at_most(1.3)),
        Figure("resolver_memory_mb", memory_mb, "MB resident with them", at_most(_MEMORY_AIM_MB)),
    ]


def _figures(name: str, cost: Cost, order_us: float) -> list[Figure]:
    accepted = round(100 * cost.accepted / cost.orders, 1)
    return [
        Figure(f"{name}_players", cost.players, "players"),
        Figure(f"{name}_order_us", round(order_us), "µs of CPU for an order"),
        Figure(f"{name}_accepted_percent", accepted, "% accepted", at_least(80)),
        Figure(f"{name}_records", cost.records, "records"),
        Figure(f"{name}_snapshots", cost.snapshots, "snapshots"),
    ]


async def _cost(rig: Rig, count: int) -> Cost:
    state, orders, log = (rig.scratch / f"resolver.{each}" for each in ("state", "orders", "log"))
    twins, until_ms = Twins(rig.folded.state, count), rig.workload.ends_ms + _PLAYED_MS
    rig.say(f"Resolving the orders of {len(twins.world.players):,} players…")
    state.write_bytes(encode_snapshot(twins.world, msgspec.msgpack.encode(twins.keys)))
    script = [move for move in rig.workload.script if move.at_ms <= until_ms]
    if not orders.write_bytes(msgspec.json.Encoder().encode_lines(twins.orders(script))):
        raise BenchError("No commands follow the history. Give fewer --days.")
    async with running(crowd_resolver.__name__, state, orders, log=log) as resolver:
        return msgspec.json.decode(await first_line(resolver, log), type=Cost)
