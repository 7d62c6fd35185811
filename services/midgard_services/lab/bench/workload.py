"""The play that the benchmarks measure: a world's history, and the commands that came next."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.commands import SERVICE_OF
from midgard_contracts.commands.alliances import FoundAlliance
from midgard_contracts.records import WORLD_LOG, Order
from midgard_contracts.values import DAY_MS
from midgard_services.infra.archive import open_archive, write_archive
from midgard_services.lab.bench.result import BenchError

WORLD: Final = "main"
# Played live, the dice fall otherwise, so a longer script would fit its world less and less.
SCRIPT_DAYS: Final = 4
MAX_SCRIPT: Final = 200_000
SAMPLE_RECORDS: Final = 40_000
STEADY_PER_S: Final = 500


class Move(NamedTuple):
    """A player's command, and the game time at which they chose to send it."""

    at_ms: int
    player: int
    service: str
    key: str
    body: bytes


class Outline(msgspec.Struct, gc=False):
    """A record, with its events left as text."""

    position: int
    at_ms: int
    order: Order | None = None
    events: list[msgspec.Raw] = []


read_outline: Final = msgspec.json.Decoder(Outline).decode


@dataclass
class Workload:
    """`history` is an uncompressed archive, and `sample` its last lines. `names` are by player."""

    history: Path
    records: int = 0
    events: int = 0
    orders: int = 0
    ends_ms: int = 0
    names: dict[int, str] = field(default_factory=dict)
    sample: deque[bytes] = field(default_factory=lambda: deque(maxlen=SAMPLE_RECORDS))
    script: list[Move] = field(default_factory=list)

    def lines(self) -> Iterator[bytes]:
        with self.history.open("rb") as file:
            next(file)
            for _ in range(self.records):
                yield next(file)[:-1]


def cut_workload(archive: Path, is_history: Callable[[Outline], bool], history: Path) -> Workload:
    """Cut an archive in two, at the first record that is not history."""
    workload = Workload(history)
    with open_archive(archive) as source:
        lines = (line for log, line in source.entries() if log == WORLD_LOG)
        write_archive(history, WORLD, _sort_out(lines, is_history, workload))
    if not workload.names:
        raise BenchError(f"No player has joined the world of {archive} by then. Give more --days.")
    return workload


def _sort_out(
    lines: Iterator[bytes], is_history: Callable[[Outline], bool], workload: Workload
) -> Iterator[bytes]:
    """Gives the history's lines, and notes all else in the workload."""
    for number, line in enumerate(lines, 1):
        try:
            record = read_outline(line)
        except msgspec.DecodeError as error:
            raise BenchError(f"The archive's record {number} cannot be read: {error}.") from None
        order = record.order
        if workload.records == number - 1 and is_history(record):
            workload.records, workload.ends_ms = number, record.at_ms
            workload.events += len(record.events)
            workload.orders += bool(order)
            workload.sample.append(line)
            yield line
        elif record.at_ms > workload.ends_ms + SCRIPT_DAYS * DAY_MS:
            return
        elif order and order.player:
            workload.script.append(_move(record, order))
        if order and order.name:
            workload.names[order.player] = order.name
        if len(workload.script) == MAX_SCRIPT:
            return


def _move(record: Outline, order: Order) -> Move:
    command = order.command
    if isinstance(command, FoundAlliance):  # the server added these, and takes them from nobody
        command = msgspec.structs.replace(command, name_key="", tag_key="")
    service, body = SERVICE_OF[str(command.__struct_config__.tag)], msgspec.json.encode(command)
    return Move(record.at_ms, order.player, service, f"move-{record.position}", body)
