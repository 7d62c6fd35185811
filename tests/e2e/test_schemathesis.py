"""Requests made up from the served OpenAPI document get no 500, and no answer outside it.

`FUZZ_EXAMPLES=100 pytest tests/e2e/test_schemathesis.py --timeout 0` runs it for longer.
"""

import json
import os
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from midgard_services.gateway.schemas.shapes import reference
from tests.published.compatibility import documents
from tests.support.easy_hold import EASY
from tests.support.game_kit import bare
from tests.support.served import Served

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# The first would end the run's token, and the second takes seconds for each request.
LEFT_OUT = ("log_out", "send_snapshot")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    (folder / "rules.json").write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with Served(folder / "data", "--ruleset", folder / "rules.json") as served:
        yield served


@pytest.fixture(scope="module")
def jarl(server):
    """A player with a village, a hold and an alliance, whose `ids` made-up requests can name."""
    user = server.player("Jarl")
    for building in ("great_hall", "warehouse", "granary"):
        server.operator.send("set_building", village=user.village, building=building, level=10)
    hold = user.send("found_hold", village=user.village)["events"][-1]["hold"]
    server.operator.send("grant_resources", village=user.village, resources={"wood": 5_000})
    user.send("found_alliance", name="Ravens", tag="RVN")
    alliance = user.view("/me")["alliance_id"]
    user.ids = {"village": user.village, "hold": hold, "alliance": alliance, "player": user.id}
    return user


def test_both_documents_are_served(server):
    for name, document in documents().items():
        assert server.http.get(f"/{name}").json() == document


def test_every_answer_is_within_the_document(server, jarl):
    schema = schemathesis.openapi.from_dict(documents()["openapi.json"])
    statuses = Counter()
    for operation in (each.ok() for each in schema.get_all_operations()):
        if (name := operation.definition.raw["operationId"]) not in LEFT_OUT:
            examples = EXAMPLES * (10 if name == "send_commands" else 1)
            fuzz(operation, server, jarl, examples, statuses)

    print(statuses)
    assert [entry for entry in server.logged if entry.get("level") == "error"] == []
    assert statuses[200] > 30
    assert statuses[400] > 0


def fuzz(operation, server, jarl, examples, statuses):
    modes = GenerationMode if EXAMPLES > 2 else [GenerationMode.POSITIVE]
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])

    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(cases, st.booleans())
    def ask(case, astray):
        aim(case, {} if astray else jarl.ids)
        for user in (jarl, server.operator):
            response = case.call(server.address, headers=user.headers, proxies={"all": ""})
            statuses[response.status_code] += 1
            if case.path.endswith("/atlas") and response.status_code == 200:
                # Schemathesis 4.32 cannot read `prefixItems` in an answer's schema.
                components = operation.schema.raw_schema["components"]
                atlas = Draft202012Validator(reference("AtlasView") | {"components": components})
                atlas.validate(response.json())
            else:
                case.validate_response(response, checks=CHECKS)

    ask()


def aim(case, ids):
    """Chance alone finds no world and no id, and would wait for positions that never come."""
    path = case.path_parameters or {}
    for fields in (path, case.query or {}):
        if "world" in fields:
            fields["world"] = "main"
    if "id" in path:
        path["id"] = next((each for kind, each in ids.items() if kind in case.path), path["id"])
    if "name" in path and ids:
        path["name"] = "population"
    for fields in (case.query, *(case.body if isinstance(case.body, list) else [case.body])):
        if isinstance(fields, dict):
            fields.update({name: ids[name] for name in ids if name in fields})
            fields.pop("min_position", None)
