"""The audit and the export of a served world with a hold."""

import json

import duckdb

from midgard_services.infra.archive import log_of, write_archive
from midgard_services.infra.nats_server.private import running_url
from midgard_services.projector.store import DATABASE_FILE
from tests.e2e.test_holds import EASY
from tests.support.command_line import midgard
from tests.support.game_kit import bare
from tests.support.served import Served
from tests.unit.operations.audit.test_tampering import forge
from tests.unit.operations.disputes.test_commands import ask


def answer(*arguments, code=0):
    done = midgard(*arguments, "--json")
    assert (done.returncode, done.stderr) == (code, ""), done.stdout
    return json.loads(done.stdout)


def test_a_served_world_is_held_to_its_orders_its_rows_and_its_holds(tmp_path):
    data, archive = tmp_path / "data", tmp_path / "main.jsonl"
    rules = tmp_path / "rules.json"
    rules.write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with Served(data, "--ruleset", rules) as site:
        astrid = site.player("Astrid")
        site.operator.send("set_building", village=astrid.village, building="great_hall", level=3)
        hold_id = astrid.send("found_hold", village=astrid.village)["events"][-1]["hold"]
        astrid.view(f"/holds/{hold_id}")
        command = {"type": "rename_village", "village": astrid.village, "name": "Birka"}
        receipt, _ = (astrid.post(command, key="once").json() for _ in range(2))
        expected = f"{receipt['position']}:{receipt['hash']}"
        report = answer("audit", "--data", data, "--expect", expected)
        assert (report["expectations_met"], report["holds"], report["not_compared"]) == (1, 1, [])
        assert report["order_stream"]["retries"] == 1
        assert report["projection"]["position"] == receipt["position"]
        remote = answer("audit", "--nats", running_url(data / "broker"))
        assert remote["not_compared"] == []
        assert remote["projection"]["position"] == receipt["position"]
        assert "Holds: 1" in midgard("export", "--data", data, "--out", archive).stdout

    with duckdb.connect(data / "projections" / "main" / DATABASE_FILE) as connection:
        connection.execute("UPDATE internal.players SET plunder = 99")
    assert answer("audit", "--data", data, code=1)["fault"]["field"] == "projection.players"
    with Served(data, "--ruleset", rules):
        remote = answer("audit", "--nats", running_url(data / "broker"), code=1)
    assert remote["fault"]["field"] == "projection.players"

    lines = archive.read_bytes().splitlines()[1:-1]
    hold = [json.loads(line) for line in lines if log_of(line) != "world"]
    hold[0]["opening"]["player"] += 1
    write_archive(archive, "main", [*forge(hold), *lines[: -len(hold)]])
    fault = ask(archive, "audit", code=1)["fault"]
    assert (fault["log"], fault["position"]) == (hold[0]["log"], 1)
