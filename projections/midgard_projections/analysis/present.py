"""Writes an edition's own file: the folded state, and the views over it and its segments."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS
from midgard_projections.analysis import schema
from midgard_projections.analysis.edition import (
    SMALL_BLOCKS,
    Edition,
    attach_segments,
    connect_in_memory,
)
from midgard_projections.analysis.holds import HoldSummaries
from midgard_projections.store.database import literal, script, transaction
from midgard_projections.store.days import take_stock
from midgard_projections.store.writer import Writer

_TABLES_OF: Final = "SELECT table_name FROM duckdb_tables() WHERE database_name = ?"


class Present(Struct, frozen=True):
    """The state as JSON arrays, by table. It shares nothing that the fold will change."""

    epoch: int
    position: int
    as_of_ms: int
    tables: Mapping[str, bytes]


def present_of(name: str, world: World, holds: HoldSummaries, as_of_ms: int) -> Present:
    """It holds the fold up for as long as it takes to go through the players' villages once."""
    training = {batch.village for batch in world.batches.values() if batch.next_ms <= as_of_ms}
    villages = world.villages | {
        each: village_at(world, world.villages[each], as_of_ms) for each in training
    }
    rules = world.rules
    creatures = {**rules.units, **rules.animals}
    whole = {
        "epoch": world.epoch,
        "position": world.position,
        "hash": world.hash,
        "as_of_ms": as_of_ms,
        "ruleset": rules.name,
        "clock": world.clock.mode,
        "speed_thousandths": world.clock.speed_thousandths,
        "paused": world.clock.paused,
        "winner": world.winner,
        "oasis_rules": rules.oases,
        "name": name,
        "holder": world.holder,
        "conquest": rules.conquest,
    }
    days = [
        take_stock(world, world.position, day, min(as_of_ms, (day + 1) * DAY_MS))
        for day in range(world.now_ms // DAY_MS, as_of_ms // DAY_MS + 1)
    ]
    tables = {
        "latest_accruals": [row for accruals, _ in days for row in accruals],
        "latest_holdings": [row for _, holdings in days for row in holdings],
        "timed_marches": list(world.timed_marches.values()),
        "farm_lists": list(world.farm_lists.values()),
        "world": [whole],
        "unit_types": [{"unit": kind, **asdict(each)} for kind, each in creatures.items()],
        "players": list(world.players.values()),
        "alliances": list(world.alliances.values()),
        "villages": list(villages.values()),
        "oases": list(world.oases.values()),
        "marches": list(world.marches.values()),
        "garrisons": list(world.garrisons.values()),
        "offers": list(world.offers.values()),
        "charters": list(world.holds.values()),
        "hold_summaries": holds.rows(),
    }
    encoded = {name: msgspec.json.encode(rows) for name, rows in tables.items() if rows}
    return Present(world.epoch, world.position, as_of_ms, encoded)


def write_present(folder: Path, edition: Edition, present: Present) -> None:
    with closing(connect_in_memory()) as connection:
        attach_segments(connection, folder, edition)
        connection.execute(f"ATTACH {literal(folder / edition.file)} AS midgard ({SMALL_BLOCKS})")
        connection.execute("USE midgard")
        with transaction(connection):
            connection.execute(script("present"))
            writer = Writer(connection, keys={})
            for table, rows in present.tables.items():
                writer.append(table, rows)
            connection.execute("UPDATE internal.world SET erased = ?", [edition.erased])
            for (table,) in connection.execute(_TABLES_OF, [edition.segments[0].alias]).fetchall():
                parts = " UNION ALL ".join(f"FROM {s.alias}.{table}" for s in edition.segments)
                connection.execute(f"CREATE VIEW internal.{table} AS {parts}")
            schema.create_views(connection)
            schema.comment_on(connection, "VIEW")
            schema.create_functions(connection)
        connection.execute("CHECKPOINT")
