"""What the benchmarks of one run share. Each thing is made once, when it is first needed."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from midgard_contracts.chain import hash_of
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.snapshot import encode_snapshot
from midgard_contracts.values import DAY_MS
from midgard_services.infra.nats_server import DataFolder
from midgard_services.lab.bench import peer
from midgard_services.lab.bench.result import Figure
from midgard_services.lab.bench.server import BenchServer, store_history
from midgard_services.lab.bench.workload import STEADY_PER_S, WORLD, Outline, Workload, cut_workload
from midgard_services.projector.offline import analyst_of_entries
from midgard_services.projector.tree_file import TreeFile
from midgard_services.projector.tree_keeper import TREE_FILE
from midgard_services.resolver.replica import Replica


class Folded(NamedTuple):
    """The resolver's snapshot at the history's end, and how long the fold took."""

    state: bytes
    seconds: float


@dataclass
class Rig:
    """A load lasts about `seconds`, and a steady one sends `per_s`. `say` explains a wait."""

    find_archive: Callable[[], Path]
    is_history: Callable[[Outline], bool]
    seconds: float
    scratch: Path
    say: Callable[[str], None]
    per_s: int = STEADY_PER_S

    def __post_init__(self) -> None:
        self.folder = DataFolder(self.scratch / "data")
        self._projecting_s: float | None = None
        self._server: BenchServer | None = None

    @cached_property
    def workload(self) -> Workload:
        archive = self.find_archive()
        self.say(f"Reading {archive}…")
        return cut_workload(archive, self.is_history, self.scratch / "history.jsonl")

    @cached_property
    def folded(self) -> Folded:
        workload, replica = self.workload, Replica()
        self.say(f"Folding {workload.records:,} records…")
        started = time.perf_counter()
        replica.fold(workload.lines())
        seconds = time.perf_counter() - started
        assert replica.world
        return Folded(encode_snapshot(replica.world, msgspec.msgpack.encode(replica.keys)), seconds)

    @cached_property
    def peer_replay_per_s(self) -> float:
        return peer.replayed_per_s(self.workload.sample, self.scratch, self.seconds)

    async def project(self) -> float:
        """Build the projection that the server starts with. Return the seconds that it took."""
        if self._projecting_s is None:
            entries = ((WORLD_LOG, line) for line in self.workload.lines())
            self.say(f"Projecting {self.workload.records:,} records…")
            started = time.perf_counter()
            async with analyst_of_entries(entries, self.folder.projections / WORLD):
                self._projecting_s = time.perf_counter() - started
        return self._projecting_s

    async def server(self) -> BenchServer:
        if self._server is None:
            state = self.folded.state
            await self.project()
            self._grow_tree()
            self.say("Starting a server on the history…")
            tokens = await store_history(self.folder, self.workload, state)
            self._server = BenchServer(self.folder, self.workload.script, tokens)
            await self._server.start()
            await self._server.open()
        return self._server

    def _grow_tree(self) -> None:
        """A running world has its Merkle tree. The server would build one during the first load."""
        with closing(TreeFile(self.folder.projections / WORLD / TREE_FILE)) as tree:
            tree.extend(map(hash_of, self.workload.lines()))

    def beside(
        self, name: str, is_history: Callable[[Outline], bool], archive: Path | None = None
    ) -> "Rig":
        """A second rig, on another cut of the archive or on another archive."""
        (scratch := self.scratch / name).mkdir()
        find_archive = (lambda: archive) if archive else self.find_archive
        return Rig(find_archive, is_history, self.seconds, scratch, self.say, self.per_s)

    def sizes(self) -> list[Figure]:
        """What the run was given, as far as it had need of it."""
        seconds = Figure("seconds", self.seconds, "s for a load")
        if "workload" not in vars(self):
            return [seconds]
        workload = self.workload
        return [
            seconds,
            Figure("rate", self.per_s, "commands a second in a steady load"),
            Figure("players", len(workload.names), "players"),
            Figure("history_days", round(workload.ends_ms / DAY_MS, 1), "days of history"),
            Figure("history_orders", workload.orders, "orders in it"),
            Figure("history_records", workload.records, "records in it"),
            Figure("history_events", workload.events, "events in it"),
            Figure("script_commands", len(workload.script), "commands after it"),
        ]

    async def aclose(self) -> None:
        if self._server:
            await self._server.aclose()
