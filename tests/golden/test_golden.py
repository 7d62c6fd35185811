"""Old logs, new code: every release folds and audits the archives that earlier ones made."""

import json
from pathlib import Path

import pytest

from tests.support.command_line import midgard

# The head, the state's digest, the holds' records, and a failure that was planted to be retried.
KNOWN = {
    "first.jsonl.gz": (
        "241:fdf0bedfcf2ee78e0e206f3c3c3ee87785d45dc4c711918005d3f7fb5e31ac49",
        "1:941fc01541c0aefe812751d852701d97cc109da85615d0e21d9d195ec6f86ef4",
        14,
        190,
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_an_old_archive_folds_to_the_same_state_and_is_decided_the_same(name):
    head, digest, hold_records, failed = KNOWN[name]

    done = midgard("audit", "--log", Path(__file__).with_name(name), "--expect", head, "--json")

    report = json.loads(done.stdout)
    assert (report["fault"], report["expectations_met"]) == (None, 1)
    assert (report["state_digest"], report["hold_records"]) == (digest, hold_records)
    assert [failure["position"] for failure in report["failures"]] == [failed]
    assert report["undecided_records"] == 1
