"""The deployment of deploy/nats: every service under its own user, and a leader killed."""

import json

import httpx
import pytest
import websockets

from midgard_contracts.chain import hash_of
from midgard_services.cli import chaos
from midgard_services.infra.bus import SnapshotStore, connect
from midgard_services.infra.transparency.merkle import TreeHead, leaf_hash, node_hash
from midgard_services.lab.chaos import trial
from midgard_services.lab.chaos.checkpoints import false_checkpoints
from midgard_services.lab.chaos.cluster import Cluster
from midgard_services.lab.chaos.deployment import open_deployment, until
from midgard_services.lab.chaos.hosts import why_no_namespaces
from midgard_services.lab.chaos.members import running
from midgard_services.lab.chaos.verdict import (
    Acknowledgement,
    count_violations,
    early_records,
    stale_writes,
)
from midgard_services.operations.errors import ToolError
from tests.support.command_line import midgard

W = "/v1/worlds/main"


async def test_each_user_may_do_its_work_and_a_standby_takes_over(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "schedule", lambda *_: iter([("freeze", "leading resolver")]))
    async with open_deployment(tmp_path, seed=1) as deployment:
        async with httpx.AsyncClient(
            base_url=deployment.gateways[0].base_url, timeout=90, trust_env=False
        ) as http:
            await use_the_rest_of_the_api(http, deployment.operator_token)
        async with connect(deployment.cluster.url("resolver"), "resolver") as bus:
            for size in (10, 300_000):
                await SnapshotStore(bus, "other").save(bytes(size))
                assert await SnapshotStore(bus, "other").load() == bytes(size)
        outcome = await trial.run_trial(deployment, trial.Plan(1, 1, ["freeze"]), lambda _: None)
    assert outcome.is_sound, outcome
    assert outcome.checkpoints
    assert (outcome.takeovers, outcome.acknowledged > 20) == (1, True)
    assert not [log.name for log in tmp_path.glob("*.log") if "iolation" in log.read_text()]


async def use_the_rest_of_the_api(http, operator_token):
    async def ask(method, path, token, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        response = await http.request(method, path, json=body, headers=headers)
        assert response.is_success, response.text
        return response

    form = {"name": "Astrid", "password": "a long enough password"}
    token = (await http.post("/v1/accounts", json=form)).json()["token"]
    ticket = (await ask("POST", f"{W}/stream-tickets", token)).json()["ticket"]
    address = http.base_url.copy_with(scheme="ws", path=f"{W}/stream", params={"ticket": ticket})
    async with websockets.connect(str(address), proxy=None, open_timeout=90) as stream:
        await ask("POST", f"{W}/commands", token, {"type": "join_world"})
        assert await stream.recv()
    await ask("POST", f"{W}/sql", operator_token, {"query": "SELECT 1"})
    await ask("DELETE", "/v1/tokens", token)


async def test_a_node_that_answers_but_has_not_caught_up_is_unhealthy(tmp_path):
    cluster = Cluster(tmp_path)
    first, *others = cluster.nodes

    async def first_is_ready():
        return first.log.exists() and "Server is ready" in first.log.read_text()

    async def all_are_healthy():
        return not await cluster.unhealthy_nodes()

    async with running([first]):
        await until(first_is_ready, "the first node")
        assert await cluster.unhealthy_nodes() == ["node-1", "node-2", "node-3"]
        async with running(others):
            await until(all_are_healthy, "the cluster to form")


def test_the_verdict_counts_what_is_lost_doubled_or_forked():
    lines = [
        b'{"hash":"%d","order":{"key":"%s"}}' % (position, key)
        for position, key in enumerate([b"once", b"twice", b"twice", b"moved"])
    ]
    acknowledged = [
        Acknowledgement("once", 0, "0"),
        Acknowledgement("twice", 0, "1"),
        Acknowledgement("moved", 0, "9"),
    ]
    assert count_violations(
        [*acknowledged, Acknowledgement("gone", 0, "4"), Acknowledgement("once", 1, "5")], lines
    ) == (2, 1, 1)
    assert (stale_writes("aabbc"), stale_writes("aabac")) == (0, 1)


def test_checkpoints_that_are_wrong_unstored_or_shrinking_are_counted():
    lines = [b'{"hash":"%064d"' % position for position in (1, 2)]
    leaves = [leaf_hash(hash_of(line)) for line in lines]
    one, two = TreeHead(1, leaves[0]), TreeHead(2, node_hash(*leaves))
    assert false_checkpoints([one, two, two], lines) == 0
    assert false_checkpoints([two, one, TreeHead(2, one.root), TreeHead(3, two.root)], lines) == 3


def test_records_of_a_time_to_come_are_counted():
    assert early_records([b'{"wall_us":%d}' % at for at in (9, 10, 11)], 10) == 1


def test_a_trial_makes_its_own_hosts_and_outlasts_a_lost_disk_and_a_silent_host():
    if obstacle := why_no_namespaces():
        pytest.skip(obstacle)
    kinds = ["--only", "lose-disk", "--only", "silence"]
    done = midgard("chaos", "--faults", 2, "--seed", 2, *kinds, "--json")
    assert done.returncode == 0, done.stderr
    outcome = json.loads(done.stdout)
    assert (outcome["lost"], outcome["audit"]) == (0, "sound")
    assert [fault["action"] for fault in outcome["history"]] == ["lose-disk", "silence"]


def test_faults_that_need_namespaces_are_skipped_with_the_reason(monkeypatch, capsys):
    monkeypatch.setattr(chaos, "why_no_namespaces", lambda: "there are none")
    plan = chaos._move_or_narrow(trial.Plan(1, 1, ["kill", "partition", "silence"]), False)
    assert plan.actions == ["kill"]
    assert capsys.readouterr().err == "Skipping partition, silence: there are none.\n"
    with pytest.raises(ToolError, match="No kind of fault is left"):
        chaos._move_or_narrow(trial.Plan(1, 1, ["partition"]), False)
    with pytest.raises(ToolError, match="lose-disk"):
        chaos.chaos(only=["loose-disk"])
