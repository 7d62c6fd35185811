"""The peer: the `eventsourcing` package on a SQLite file, with the history's own events.

It is set up for speed: every aggregate stays cached, and is neither copied nor checked against the
store. It has no rules to run, and an event only replaces the last one of its type.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import Any, Final
from uuid import UUID

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.sqlite import SQLiteFactory

from midgard_services.lab.bench.result import BenchError
from midgard_services.lab.bench.workload import Outline, read_outline

_SYNC_EVERY_COMMIT: Final = 2

Facts = list[dict[str, Any]]


class Player(Aggregate):
    class Happened(Aggregate.Event):
        fact: dict[str, Any]

        def apply(self, aggregate: Aggregate) -> None:
            vars(aggregate)[self.fact["type"]] = self.fact

    def undergo(self, facts: Facts) -> None:
        for fact in facts:
            self.trigger_event(self.Happened, fact=fact)


def saves_per_s(lines: Iterable[bytes], folder: Path, seconds: float) -> float:
    """A save is one command's events, in one synced transaction."""
    commands = [
        (record.order.player, _facts_of(record))
        for record in map(read_outline, lines)
        if record.order and record.order.player and record.events
    ]
    if not commands:
        raise BenchError("The history's last records hold no player's command for the peer.")
    with closing(_open(folder / "peer-saves.sqlite")) as application:
        players = {player: Player() for player in dict(commands)}
        application.save(*players.values())
        saves, started = 0, time.perf_counter()
        for player, facts in cycle(commands):
            aggregate: Player = application.repository.get(players[player].id)
            aggregate.undergo(facts)
            application.save(aggregate)
            saves += 1
            if (elapsed_s := time.perf_counter() - started) >= seconds:
                break
    return saves / elapsed_s


def replayed_per_s(lines: Iterable[bytes], folder: Path, seconds: float) -> float:
    """Events a second, as every aggregate is loaded into a cache that starts empty."""
    path, players = folder / "peer-replay.sqlite", dict[int, Player]()
    for player, facts in _by_player(lines):
        if player not in players:
            players[player] = Player()
        players[player].undergo(facts)
    with closing(_open(path)) as application:
        application.save(*players.values())
    events, elapsed_s = 0, 0.0
    while elapsed_s < seconds:
        with closing(_open(path)) as application:
            started = time.perf_counter()
            events += sum(application.repository.get(each.id).version for each in players.values())
            elapsed_s += time.perf_counter() - started
    return events / elapsed_s


def _by_player(lines: Iterable[bytes]) -> Iterator[tuple[int, Facts]]:
    for record in map(read_outline, lines):
        # The first record holds the whole map, and is like no other.
        if record.position > 1 and (facts := _facts_of(record)):
            yield next((fact["player"] for fact in facts if "player" in fact), 0), facts


def _facts_of(record: Outline) -> Facts:
    return [msgspec.json.decode(event) for event in record.events]


def _open(path: Path) -> Application[UUID]:
    application = Application[UUID](
        env={
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": str(path),
            "AGGREGATE_CACHE_MAXSIZE": "0",  # no limit
            "AGGREGATE_CACHE_FASTFORWARD": "n",
            "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
        }
    )
    assert isinstance(application.factory, SQLiteFactory)
    with application.factory.datastore.transaction(commit=False) as cursor:
        cursor.execute("PRAGMA synchronous")
        if cursor.fetchone()[0] < _SYNC_EVERY_COMMIT:
            raise BenchError("This build of SQLite does not sync each commit, as Midgard does.")
    return application
