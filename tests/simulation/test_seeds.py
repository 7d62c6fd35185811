"""A quick set of seeds, and proof that the simulator finds the bugs that it is there to find."""

import re
from collections import Counter

import pytest

from midgard_services.infra.bus import record_log
from midgard_services.resolver.committer import Committer
from midgard_services.resolver.keys import KeyMemory
from tests.simulation.run import HOLD_EVERY, simulate

QUICK_SEEDS = range(40)


def test_the_promise_holds_through_every_kind_of_fault():
    results = [simulate(seed) for seed in QUICK_SEEDS]
    assert set(sum((result.faults for result in results), Counter())) == {
        *("crash", "freeze", "away", "full", "clock step", "fast clock", "torn snapshot"),
        *("delay", "duplicate", "lost request", "lost acknowledgement", "lost message"),
    }
    assert any(result.tributes for result in results)


@pytest.mark.parametrize("seed", [1, HOLD_EVERY])
def test_a_seed_repeats_exactly(seed):
    assert simulate(seed) == simulate(seed)


def test_a_change_of_speed_gets_through_once_the_clocks_are_put_right():
    assert simulate(1_092).faults["clock step"]


def test_a_list_with_a_skipped_outage_in_its_middle_is_answered_on_a_retry():
    assert simulate(8_732).faults["crash"]


def no_fence(monkeypatch):
    monkeypatch.setattr(record_log, "_FENCE", "Ignored")


def reply_before_storing(monkeypatch):
    store = Committer._store

    async def answer_first(committer, outbox):
        await committer._answer(outbox)
        await store(committer, outbox)

    monkeypatch.setattr(Committer, "_store", answer_first)


def no_deduplication(monkeypatch):
    monkeypatch.setattr(KeyMemory, "position_of", lambda keys, order: None)


@pytest.mark.parametrize(
    ("plant", "finding"),
    [
        (no_fence, "a former leader wrote"),
        (reply_before_storing, "told before the record was stored"),
        (no_deduplication, "another answer|doubled=[1-9]"),
    ],
)
def test_a_planted_bug_is_found(monkeypatch, plant, finding):
    plant(monkeypatch)

    def findings():
        for seed in QUICK_SEEDS[1:]:
            try:
                simulate(seed)
            except AssertionError as error:
                yield str(error)

    assert any(re.search(finding, each) for each in findings())
