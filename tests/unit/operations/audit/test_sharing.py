"""An audit on two cores gives the report that it gives on one."""

import json

import pytest

from midgard_services.infra.archive import DamagedArchiveError
from midgard_services.operations.audit import audit_logs, sharing
from midgard_services.operations.audit.worker import Worker
from tests.support.game_kit import Game
from tests.unit.operations.audit.test_tampering import RULES, forge, play


@pytest.fixture(scope="module")
def lines():
    game = play(Game(**RULES))
    village = game.join()
    for _ in range(6):
        game.send(village, "upgrade_building", building="farm")
        game.give(village, resources=500)
        game.advance(3_600_000)
    return game.lines


@pytest.fixture
def both(monkeypatch):
    """Gives the two reports, and the second's answer for each line that it was to decide."""
    answers = []

    class Eager(Worker):
        """Never busy, so that no test depends on how quickly it starts."""

        def give(self, lines):
            self._read_answers(until=self._sent)
            return super().give(lines)

        def vouches_for(self, ticket):
            answers.append(super().vouches_for(ticket))
            return answers[-1]

    monkeypatch.setattr(sharing, "Worker", Eager)
    monkeypatch.setattr(sharing, "RECORDS_ALONE", 2)
    monkeypatch.setattr(sharing, "BLOCK_BYTES", 1)

    def both(lines, then=None):
        def entries():
            yield from (("world", line) for line in lines)
            if then:
                raise then

        reports = []
        for cores in (1, 2):
            monkeypatch.setattr(sharing, "_cores", lambda cores=cores: cores)
            reports.append(audit_logs(entries()))
        return *reports, answers

    return both


def test_the_second_vouches_for_honest_records_but_leaves_a_failure_to_the_first(both):
    game = Game(**RULES)
    village = game.join()
    game.engine.failures = {4: "ValueError()"}
    for name in ("Birka", "Hedeby", "Ribe"):
        game.ask(village, "rename_village", name=name)
    alone, shared, answers = both(game.lines)
    assert (shared, shared.failed_records) == (alone, 1)
    assert answers[:3] == [True, False, True]


def test_the_first_fault_is_named_though_the_source_breaks_just_after_it(lines, both):
    records = [json.loads(line) for line in lines]
    forged = records[-3]
    forged["salt"] = "0" * 32
    cut = DamagedArchiveError("main.jsonl", 99, "world", len(lines) + 1, "cut short")
    alone, shared, answers = both(forge(records), then=cut)
    assert shared == alone
    assert (shared.fault.position, shared.fault.field) == (forged["position"], "salt")
    assert answers == [True] * (forged["position"] - 3) + [False]


def test_a_source_that_breaks_is_at_fault_only_after_all_that_it_gave(lines, both):
    cut = DamagedArchiveError("main.jsonl", 99, "world", len(lines) + 1, "cut short")
    alone, shared, _ = both(lines, then=cut)
    assert shared == alone
    assert (shared.records, shared.fault.position) == (len(lines), len(lines) + 1)
