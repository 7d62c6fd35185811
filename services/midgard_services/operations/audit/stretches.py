"""A stretch of a world's log, and the two things that a worker can do with it."""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

import msgspec
import zstandard

from midgard_contracts.chain import ChainReader
from midgard_contracts.records import WORLD_LOG, Record
from midgard_services.operations.audit.difference import require_equal
from midgard_services.operations.audit.hold_replay import ties_holds
from midgard_services.operations.audit.report import Report
from midgard_services.operations.audit.world_check import BALANCE_EVERY, State, WorldCheck

_BLOCK_BYTES: Final = 256 * 1024

_decode_record: Final = msgspec.json.Decoder(Record).decode
_decode_lines: Final = msgspec.msgpack.Decoder(list[bytes]).decode


class Lines:
    """Consecutive lines, kept compressed. `size` is their bytes, and `held` the memory taken."""

    def __init__(self) -> None:
        self.size = self.held = 0
        self._blocks: list[bytes] = []
        self._recent: list[bytes] = []
        self._packed_size = 0

    def append(self, line: bytes) -> None:
        self._recent.append(line)
        self.size += len(line) + 1
        if self.size - self._packed_size >= _BLOCK_BYTES:
            block = zstandard.compress(msgspec.msgpack.encode(self._recent), level=-1)
            # A copy, since the compressor's result keeps the whole of its larger buffer.
            self._blocks.append(bytes(memoryview(block)))
            self._recent, self._packed_size, self.held = [], self.size, self.held + len(block)

    def __iter__(self) -> Iterator[bytes]:
        for block in self._blocks:
            yield from _decode_lines(zstandard.decompress(block))
        yield from self._recent


class Decided(NamedTuple):
    """A stretch is sound if it really begins at the state that it was given, and leads to `end`.

    `report` counts only the stretch. `notable` has its lines that the audit must still read.
    """

    end: State
    report: Report
    notable: Lines


def fold_stretch(start: State, lines: Lines) -> State:
    """The state that the lines' events lead to. Nothing is proved by this."""
    replay = start.replay(Report())
    for line in lines:
        replay.follow(_decode_record(line))
    return State.of(replay)


def decide_stretch(start: State, lines: Lines, expected: Mapping[tuple[str, int], str]) -> Decided:
    """Raises at any fault. The audit then goes through the stretch itself, to name it."""
    report, notable = Report(), Lines()
    check = WorldCheck(report, start.replay(report))
    assert check.world is not None
    chain = ChainReader(Record, check.world.head)
    for line in lines:
        check.check(record := chain.read(line), line)
        if record.position % BALANCE_EVERY == 0:
            check.balance()
        if expected and (digits := expected.get((WORLD_LOG, record.position))):
            require_equal("hash", digits, record.hash)
            report.expectations_met += 1
        if (record.order and record.order.operator) or ties_holds(record):
            notable.append(line)
    # The next stretch opens its books from the state, which is right only if these agree with it.
    check.balance()
    return Decided(State.of(check.replay), report, notable)
