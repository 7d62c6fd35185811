"""What is generated from the contracts is valid, is fresh, and breaks no client."""

import json
import re
from copy import deepcopy

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from midgard_contracts.codes import REFUSAL_CODES, REQUEST_CODES
from midgard_contracts.errors import problem
from midgard_generators.files import GENERATORS
from midgard_generators.paths import ROOT
from tests.published import compatibility

RAISED = re.compile(r'\b(?:RefusedError|ProblemError|Refusal|problem)\(\s*"(\w+)"')
S, W = "components schemas", "paths /v1/worlds/{world}"
GONE = object()
NUMBER = {"type": "integer"}


@pytest.fixture(scope="module")
def documents():
    return compatibility.documents()


def test_the_openapi_document_is_valid(documents):
    OpenAPIV31SpecValidator(documents["openapi.json"]).validate()


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generated_file_is_fresh(name):
    is_fresh = (ROOT / name).read_text("utf-8") == GENERATORS[name]()
    assert is_fresh, f"{name} is out of date. Run deploy/generate."


def test_every_code_that_is_raised_has_a_meaning():
    files = [f for top in ("services", "projections") for f in (ROOT / top).rglob("*.py")]
    raised = {code for file in files for code in RAISED.findall(file.read_text("utf-8"))}

    assert raised - REQUEST_CODES.keys() == REFUSAL_CODES.keys(), "See midgard_contracts/codes.py."
    assert {problem(code, "").status for code in REFUSAL_CODES} == {409}


@pytest.mark.parametrize("name", ["openapi.json", "asyncapi.json"])
def test_no_change_breaks_a_client_of_any_release(documents, name):
    found = {
        release.name: compatibility.breaks(
            json.loads((release / name).read_bytes()), documents[name]
        )
        for release in compatibility.RELEASES.glob("[0-9]*")
    }

    assert "1" in found
    assert not any(found.values()), f"Keep the old form beside the new, for these: {found}"


def planted(document, path, value):
    """What the checker finds once `path` has `value`. The last step `+` appends."""
    changed = place = deepcopy(document)
    *steps, last = (int(step) if re.fullmatch("[0-9]", step) else step for step in path.split())
    for step in steps:
        place = place[step]
    if value is GONE:
        del place[last]
    elif last == "+":
        place.append(value)
    else:
        place[last] = value
    return compatibility.breaks(document, changed)


@pytest.mark.parametrize(
    ("path", "value", "finding"),
    [
        (f"{W}/me", GONE, "GET /v1/worlds/{world}/me is gone"),
        (f"{W}/map get security", [{"token": []}], "now needs a token"),
        (f"{W}/map get parameters 1", GONE, "query.x is gone"),
        (f"{W}/map get parameters 1 required", True, "query.x is now required"),
        (f"{W}/map get parameters 3 schema default", 1, "radius has another default"),
        (f"{W}/map get responses 200", GONE, "no longer answers 200"),
        (f"{S} Command oneOf 0", GONE, "`found_alliance` is gone"),
        (f"{S} Event oneOf 0", GONE, "`alliance_founded` is gone"),
        (f"{S} Raid properties arrive_at_ms", GONE, "Raid.arrive_at_ms is gone"),
        (f"{S} Raid required +", "banner", "Raid.banner is now required"),
        (f"{S} Raid properties arrive_at_ms", NUMBER, "no longer takes null"),
        (f"{S} Raid properties x maximum", 200, "Raid.x has a lower maximum"),
        (f"{S} Raid properties units additionalProperties minimum", 5, "a higher minimum"),
        (f"{S} SetRole properties role enum 0", GONE, "no longer takes `hirdman`"),
        (f"{S} MakeOffer properties gives propertyNames enum 0", GONE, "no longer takes `clay`"),
        (f"{S} VillageView properties stock", GONE, "VillageView.stock is gone"),
        (f"{S} VillageView required 0", GONE, "VillageView.epoch may now be missing"),
        (f"{S} Receipt properties hash", NUMBER, "Receipt.hash may now be integer"),
    ],
)
def test_a_planted_break_is_found(documents, path, value, finding):
    [found] = planted(documents["openapi.json"], path, value)
    assert finding in found


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("paths /v1/runes", {"get": {}}),
        (f"{W}/map get parameters +", {"name": "z", "in": "query", "schema": NUMBER}),
        (f"{S} Command oneOf +", {"type": "object", "properties": {"type": {"enum": ["sail"]}}}),
        (f"{S} Event oneOf +", {"type": "object", "properties": {"type": {"enum": ["sank"]}}}),
        (f"{S} Raid properties banner", NUMBER),
        (f"{S} Raid properties x maximum", 999),
        (f"{S} SetRole properties role enum +", "skald"),
        (f"{S} VillageView properties mead", NUMBER),
        (f"{S} MarchView properties mission enum +", "sail"),
    ],
)
def test_an_addition_passes(documents, path, value):
    assert planted(documents["openapi.json"], path, value) == []


@pytest.mark.parametrize(
    ("path", "findings"),
    [
        ("channels stream messages heartbeat", ["stream `heartbeat` is gone"]),
        ("channels stream bindings ws query properties after", ["stream.after is gone"]),
        ("channels commands messages message payload properties key", ["Request.key is gone"]),
        (f"{S} RecordFrame properties cursor", ["RecordFrame.cursor is gone"]),
        ("channels views", []),
    ],
)
def test_streams_and_public_subjects_are_held_too(documents, path, findings):
    assert planted(documents["asyncapi.json"], path, GONE) == findings
