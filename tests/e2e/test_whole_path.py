"""Every service as a process of its own, on one broker."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product

import httpx
import pytest

import nats
from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.values import HOUR_MS
from tests.support.command_line import midgard
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Process, Site


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def cluster(nats_url):
    port = free_port()
    options = {
        **{name: ["--no-rate-limit"] for name in COMMANDS_OF},
        "resolver": ["--seed", 1, "--clock", "manual"],
        "projector": [],
        "gateway": ["--port", port, "--no-rate-limit"],
    }
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(
                Process("service", name, "--nats", nats_url, *more, MIDGARD_LOG_LEVEL="debug")
            )
            for name, more in options.items()
        }
        for name in COMMANDS_OF:
            processes[name].wait_for("commands_open")
        processes["projector"].wait_for("projector_ready")
        site = Site(f"http://127.0.0.1:{port}")
        site.http._transport = httpx.HTTPTransport(retries=8)
        stack.enter_context(site.http)
        assert site.http.get("/readyz").status_code == 200
        yield site, processes
        assert [process.stop() for process in processes.values()] == [0] * len(processes)


async def test_grow_train_plunder_climb_and_prove_it(cluster, nats_url, tmp_path):
    site, processes = cluster
    operator, astrid, bjorn = site.operator, site.player("Astrid"), site.player("Bjorn")
    here, there = site.empty_cells(50, 50)[:2]
    ours, theirs = site.grant_village(astrid, *here), site.grant_village(bjorn, *there)
    for building, index in product(("woodcutter", "clay_pit", "iron_mine"), range(4)):
        operator.send("set_building", village=theirs, building=building, index=index, level=10)
    operator.send("set_building", village=ours, building="barracks", level=1)

    built = astrid.send("upgrade_building", village=ours, building="farm", index=1)
    astrid.send("train_units", village=ours, unit="bondi", count=4)
    operator.send("advance_clock", ms=2 * HOUR_MS)
    village = astrid.view(f"/villages/{ours}")
    assert (village["buildings"]["farm"][:2], village["units"]) == ([0, 1], {"bondi": 4})

    raid = {"type": "raid", "village": ours, "x": there[0], "y": there[1], "units": {"bondi": 4}}
    with ThreadPoolExecutor(5) as pool:
        raids = list(pool.map(astrid.post, [raid] * 5))
    codes = sorted(answer.json().get("code", "left") for answer in raids)
    assert codes == ["left"] + ["not_enough_units"] * 4
    operator.send("advance_clock", ms=2 * HOUR_MS)
    assert [report["type"] for report in bjorn.view("/reports")["reports"]] == ["battle_fought"]
    top = site.public.view("/leaderboards/plunder")["rows"][0]
    assert (top["rank"], top["name"], top["score"]) == (1, "Astrid", 100)

    # A trusted program sends the same commands over NATS.
    client = await nats.connect(nats_url)
    body = {"type": "rename_village", "village": ours, "name": " A\u030asgard "}
    request = json.dumps({"token": astrid.token, "body": body, "key": "k"}).encode()
    reply = json.loads((await client.request("midgard.main.commands.villages", request, 30)).data)
    broken = json.loads((await client.request("midgard.main.commands.map", b"{", 30)).data)
    await client.close()
    assert reply["body"] == astrid.post(body, key="k").json()
    assert (broken["status"], broken["body"]["code"]) == (400, "invalid_request")

    archive = tmp_path / "main.jsonl"
    assert midgard("export", "--nats", nats_url, "--out", archive).returncode == 0
    assert midgard("audit", "--log", archive).returncode == 0
    query = f"SELECT name, mission FROM villages, battles WHERE village_id = {ours}"
    rows = midgard("sql", "--log", archive, query, "--format", "json").stdout
    assert json.loads(rows) == [{"name": "Åsgard", "mission": "raid"}]

    # One id follows a command through the logs of both services and into its record.
    command = json.loads(archive.read_text().splitlines()[built["position"]])["order"]["key"]
    processes["villages"].wait_for("command_logged", command=command)
    processes["resolver"].wait_for("command_resolved", command=command, position=built["position"])
    told = json.dumps([process.logged for process in processes.values()])
    secrets = (astrid.token, OPERATOR_TOKEN, PASSWORD, nats_url.partition("@")[0] + "@")
    assert not [secret for secret in secrets if secret in told or secret in archive.read_text()]
