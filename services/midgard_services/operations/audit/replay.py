"""Decides a world's records again, one by one, with the engine that the resolver runs."""

from typing import Final

import msgspec
from msgspec.structs import replace

from midgard_contracts.chain import hash_of
from midgard_contracts.commands.admin import AdvanceClock, BeginEpoch, CreateWorld, ReviseRules
from midgard_contracts.evolve import fold
from midgard_contracts.records import WORLD_LOG, Due, Order, Record
from midgard_contracts.state import digest
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.state.world import World
from midgard_services.game.engine import Engine, Sealed, SpoiledError
from midgard_services.operations.audit.difference import (
    MismatchError,
    require_equal,
    require_same,
    shown,
)
from midgard_services.operations.audit.report import MAX_LISTED, Failure, Report

_decode: Final = msgspec.json.Decoder(Record).decode


class Replay:
    """`check` raises `MismatchError` at a fault, after which `world` is of no use."""

    def __init__(self, report: Report, world: World | None = None) -> None:
        self.world = world
        self._report = report
        # Due things have run ahead of a manual clock, so the order that moved it must follow.
        self.ahead_of_clock = False

    def check(self, record: Record, line: bytes) -> None:
        try:
            expected = self._decide(record)
        except SpoiledError as error:
            raise MismatchError("failure", shown(error.failure), "nothing") from error
        if expected.line != line:
            self._compare(_decode(expected.line), record, line)
        if record.failure:
            self._report.note_failure(Failure(record.position, _cause(record), record.failure))

    def follow(self, record: Record) -> None:
        """Only fold a record, which a worker decides again."""
        assert self.world is not None
        self._check_turn(self.world, record)
        fold(self.world, record)

    def _decide(self, record: Record) -> Sealed:
        if self.world is None:
            self.world, sealed = _create(record)
            return sealed
        self._check_turn(self.world, record)
        if not record.failure:
            return _run(Engine(self.world), record)
        if record.order or record.due:
            self._retry(self.world, record)
        return _run(Engine(self.world, {record.position: record.failure}), record)

    def _check_turn(self, world: World, record: Record) -> None:
        """What the engine takes on trust from its caller: the order of causes."""
        command = record.order.command if record.order else None
        if record.place and record.place <= world.place and not isinstance(command, BeginEpoch):
            raise MismatchError("place", f"one after {shown(world.place)}", shown(record.place))
        if record.at_ms < world.now_ms:
            raise MismatchError("at_ms", f"{world.now_ms} or later", str(record.at_ms))
        if isinstance(command, AdvanceClock | BeginEpoch):
            self.ahead_of_clock = False
        elif command and self.ahead_of_clock and not isinstance(command, ReviseRules):
            raise MismatchError("order", "the advance_clock that moved the clock", _cause(record))
        elif record.due and not world.clock.runs and record.at_ms > world.time_at(record.wall_us):
            if world.clock.paused:
                raise MismatchError("due", "nothing while the world is paused", _cause(record))
            self.ahead_of_clock = True

    def _retry(self, world: World, record: Record) -> None:
        """Try a failed cause on a copy of the state: anyone can claim that a cause failed."""
        if self._report.failed_records >= MAX_LISTED:
            self._undecided(record, f"only the first {MAX_LISTED:,} failures are tried again")
            return
        try:
            _run(Engine(decode_snapshot(encode_snapshot(world))[0]), record)
        except SpoiledError:
            return
        self._undecided(record, "recorded as failed, but these rules decide it")

    def _compare(self, expected: Record, record: Record, line: bytes) -> None:
        """The bytes differ, as they may when another release encoded the same values."""
        if expected.digest and _has_foreign_digest(record):
            self._undecided(record, "its digest is of a version that this release cannot check")
            expected = replace(expected, digest=record.digest)
        require_equal("hash", hash_of(line), record.hash)
        require_same(expected, record)
        assert self.world is not None
        self.world.hash = record.hash

    def _undecided(self, record: Record, reason: str) -> None:
        self._report.note_undecided(WORLD_LOG, record.position, record.position, reason)


def _create(record: Record) -> tuple[World, Sealed]:
    if not (record.order and isinstance(record.order.command, CreateWorld)):
        raise MismatchError("order", "create_world", _cause(record))
    try:
        engine, sealed = Engine.create(record.order, record.wall_us, record.place)
    except Exception as error:
        found = f"ones that raise {shown(repr(error))}"
        raise MismatchError("order", "a seed and ruleset that make a world", found) from error
    return engine.world, sealed


def _run(engine: Engine, record: Record) -> Sealed:
    """The record that belongs here, given the stored one's cause and wall time."""
    if record.order:
        _require_nothing_due(engine, record.order, record)
        return engine.run_order(record.order, record.wall_us, record.place)
    if record.due:
        if sealed := next(engine.run_due(record.at_ms, record.wall_us), None):
            return sealed
        raise MismatchError("due", f"nothing due by {record.at_ms} ms", _cause(record))
    if not record.failure:
        raise MismatchError("order", "an order, a due thing or a failure", "nothing")
    return engine.record_unreadable(record.failure, record.wall_us, record.place)


def _require_nothing_due(engine: Engine, order: Order, record: Record) -> None:
    due_ms = engine.next_due_ms()
    if due_ms is not None and due_ms <= engine.time_of(order, record.wall_us):
        entry = engine.world.next_due()
        assert entry is not None
        skipped = f"{_due(Due(entry[3], entry[4]))} at {due_ms} ms"
        raise MismatchError("due", skipped, _cause(record))


def _has_foreign_digest(record: Record) -> bool:
    return record.digest is not None and not record.digest.startswith(f"{digest.VERSION}:")


def _cause(record: Record) -> str:
    if record.order:
        return f"the order {record.order.command.__struct_config__.tag}"
    return _due(record.due) if record.due else "a message that is no order"


def _due(due: Due) -> str:
    return f"the {due.kind} of {due.subject}"
