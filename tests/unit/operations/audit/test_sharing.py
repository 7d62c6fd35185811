"""An audit on many cores gives the report that it gives on one."""

import json
import os
import pickle
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from midgard_contracts.chain import EMPTY, hash_of, seal
from midgard_contracts.holds.records import Opening, Seen, hold_log
from midgard_contracts.revisions import RULES_REVISION
from midgard_services.holds.game.engine import HoldEngine, hold_seed
from midgard_services.infra.archive import DamagedArchiveError
from midgard_services.operations.audit import Report, Terms, audit_logs, auditor, holds, sharing
from midgard_services.operations.audit.difference import MismatchError
from midgard_services.operations.audit.snapshots import SnapshotFolder
from midgard_services.operations.audit.stretches import decide_stretch, fold_stretch
from midgard_services.operations.audit.worker import Workers
from midgard_services.operations.audit.world_check import State
from tests.support.easy_hold import EASY
from tests.support.game_kit import Game
from tests.unit.operations.audit.test_tampering import RULES, forge, play

ALONE = 2


@pytest.fixture(scope="module")
def lines():
    game = play(Game(**RULES))
    village = game.join()
    game.engine.failures = {game.world.position + 1: "ValueError()"}
    game.ask(village, "rename_village", name="Ribe")
    for _ in range(3):
        game.send(village, "upgrade_building", building="farm")
        game.give(village, resources=500)
        game.advance(3_600_000)
    return game.lines


class Cores:
    """Audits on one core and on three. Its workers run at once, in this process."""

    def __init__(self, monkeypatch):
        self.patch, self.tamper, self.checked_alone = (
            monkeypatch.setattr,
            lambda _, found: found,
            [],
        )
        cores, take = self, auditor._Audit.take

        class InProcess:
            def __init__(self, count): ...
            def close(self): ...

            def submit(self, function, *arguments):
                result, future = None, Future()
                with suppress(Exception):
                    result = function(*pickle.loads(pickle.dumps(arguments)))
                future.set_result(cores.tamper(function, result))
                return future

        def noting_take(audit, log, line):
            take(audit, log, line)
            self.checked_alone.append(audit.position)

        self.use(InProcess)
        self.patch(auditor._Audit, "take", noting_take)
        self.patch(sharing, "RECORDS_ALONE", ALONE)
        self.patch(sharing, "LEAST_BYTES", 2_000)

    def use(self, workers):
        for module in (sharing, holds):
            self.patch(module, "Workers", workers)

    def report(self, lines, after=(), **terms):
        """`after` are entries, or an error that the source raises."""

        def entries():
            yield from (("world", line) for line in lines)
            if isinstance(after, Exception):
                raise after
            yield from after

        results = []
        for count in (1, 3):
            for module in (sharing, holds):
                self.patch(module, "cores", partial(int, count))
            self.checked_alone, actions = [], []
            results.append(
                (audit_logs(entries(), Terms(on_action=actions.append, **terms)), actions)
            )
        assert results[0] == results[1]
        return results[1][0]


@pytest.fixture
def cores(monkeypatch):
    return Cores(monkeypatch)


@pytest.mark.slow
def test_real_workers_decide_all_but_the_start_of_an_honest_log(cores, lines):
    cores.use(Workers)
    report = cores.report(lines, expected={("world", 9): hash_of(lines[8])})
    assert (report.records, report.failed_records, report.expectations_met) == (len(lines), 1, 1)
    assert cores.checked_alone == [1, ALONE]


@pytest.mark.slow
def test_a_worker_that_raises_or_dies_gives_nothing_and_the_next_task_is_done():
    with closing(Workers(1)) as workers:
        tasks = [(int, "x"), (os._exit, 1), (int, "7")]
        assert [workers.submit(*task).result() for task in tasks] == [None, None, 7]


@pytest.mark.slow
def test_a_forged_record_is_found_at_its_position_wherever_it_lies(cores, lines):
    for position in range(ALONE + 1, len(lines) + 1, 2):
        records = [json.loads(line) for line in lines]
        records[position - 1]["salt"] = records[-1]["salt"] = "0" * 32
        fault = cores.report(forge(records)).fault
        assert (fault.position, fault.field) == (position, "salt")


def test_events_that_cannot_be_folded_and_a_broken_chain_are_faults(cores, lines):
    records = [json.loads(line) for line in lines]
    renamed = next(each for each in records if "village_renamed" in str(each.get("events")))
    renamed["events"][0]["village"] = 404
    assert cores.report(forge(records)).fault.position == renamed["position"]
    assert cores.report([*lines[:12], *lines[13:]]).fault.position == 13
    assert cores.report([*lines[:12], b"junk", *lines[13:]]).fault.position == 13


def test_a_forged_state_is_refuted_and_the_workers_go_on_from_the_true_one(cores, lines):
    forged = []

    def forge_first(function, state):
        if function is not fold_stretch or forged:
            return state
        replay = state.replay(Report())
        replay.world.players[1].plunder += 1  # No later record would show this.
        forged.append(state.position)
        return State.of(replay)

    cores.tamper = forge_first
    with capture_logs() as logged:
        assert cores.report(lines).records == len(lines)
    assert [(each["event"], each["position"]) for each in logged] == [
        ("saved_state_refuted", *forged)
    ]
    assert forged[0] + 1 in cores.checked_alone
    assert len(lines) not in cores.checked_alone


@pytest.mark.parametrize("lost", [fold_stretch, decide_stretch])
def test_lost_work_changes_nothing(cores, lines, lost):
    cores.tamper = lambda function, found: None if function is lost else found
    assert cores.report(lines).records == len(lines)


def test_a_source_that_breaks_is_at_fault_only_after_all_that_it_gave(cores, lines):
    cut = DamagedArchiveError("main.jsonl", 99, "world", len(lines) + 1, "cut short")
    report = cores.report(lines, cut)
    assert (report.records, report.fault.position) == (len(lines), len(lines) + 1)
    records = [json.loads(line) for line in lines]
    records[-1]["salt"] = "0" * 32
    assert cores.report(forge(records), cut).fault.position == len(lines)


def test_what_the_caller_requires_of_a_record_fails_at_that_record(cores, lines):
    def on_record(record):
        if record.position == 14:
            raise MismatchError("receipt", "this", "that")

    for terms in ({"on_record": on_record}, {"expected": {("world", 14): "0" * 64}}):
        report = cores.report(lines, **terms)
        assert (report.fault.position, report.records) == (14, 14)


def test_an_audit_that_was_cut_short_resumes_from_a_state_that_workers_proved(
    cores, lines, tmp_path
):
    cores.patch(auditor, "BALANCE_EVERY", 4)
    cores.patch(sharing, "cores", lambda: 3)
    entries = [("world", line) for line in lines]
    audit_logs([*entries[:-1], ("world", b"junk")], Terms(folder=tmp_path))
    start = SnapshotFolder(tmp_path, hash_of(lines[0]), "verified").latest_first()[0]
    assert cores.report(lines, start=start) == replace(
        cores.report(lines), resumed_from=start.position
    )


def test_holds_are_shared_out_too_and_the_first_at_fault_is_named(cores):
    game, logs = Game(holds=EASY, **RULES), {}
    for n in range(holds.LEAST_SHARED):
        village = game.village(3 * n, 10, great_hall=3, resources=200)
        game.send(village, "found_hold")
        hold, world = game.last("hold_founded").hold, game.world
        seed, rules = hold_seed(world.seed, hold), world.rules.holds
        engine = HoldEngine(Opening(hold, village.player, village.id, seed, rules, RULES_REVISION))
        seen = Seen(1, world.position, world.hash, 0, manual=True, revision=RULES_REVISION)
        logs[hold_log(hold)] = engine.note(seen, 0, 0).record
    by_workers = []
    cores.tamper = lambda _, found: by_workers.append(isinstance(found, holds._Played)) or found

    def entries(forged=()):
        records = (
            replace(r, hash="", salt="0" if n in forged else r.salt)
            for n, r in enumerate(logs.values())
        )
        return [(record.log, seal(record, EMPTY.hash)[1]) for record in records]

    assert cores.report(game.lines, entries()).holds == sum(by_workers) == len(logs)
    report = cores.report(game.lines, entries(forged=(1, 3)))
    assert (report.holds, report.fault.log) == (1, list(logs)[1])
