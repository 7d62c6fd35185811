"""The archives that version 1 wrote are decided again, record by record, and come out the same."""

import json
from pathlib import Path

import pytest

from tests.support.command_line import midgard

V1 = Path(__file__).with_name("v1")
RECORDED = json.loads((V1 / "archives.json").read_bytes())


@pytest.mark.parametrize("name", RECORDED)
def test_an_archive_audits_sound_with_every_record_decided_again(name):
    done = midgard("audit", "--log", V1 / name, "--json")

    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert (report["verdict"], report["undecided_records"], report["failures"]) == ("sound", 0, [])
    assert {key: report[key] for key in RECORDED[name]} == RECORDED[name]


def test_only_the_planted_failure_of_an_archive_is_not_decided_again():
    head = "241:fdf0bedfcf2ee78e0e206f3c3c3ee87785d45dc4c711918005d3f7fb5e31ac49"
    digest = "1:941fc01541c0aefe812751d852701d97cc109da85615d0e21d9d195ec6f86ef4"

    done = midgard("audit", "--log", V1 / "first.jsonl.gz", "--expect", head, "--json")

    assert done.returncode == 3, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert (report["fault"], report["expectations_met"]) == (None, 1)
    assert (report["state_digest"], report["hold_records"]) == (digest, 14)
    assert [failure["position"] for failure in report["failures"]] == [190]
    assert report["undecided_records"] == 1
