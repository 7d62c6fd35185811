"""The deployment of deploy/nats: every service under its own user, and a leader killed."""

import httpx
import websockets

from midgard_services.infra.bus import SnapshotStore, connect
from midgard_services.lab.chaos import trial
from midgard_services.lab.chaos.deployment import open_deployment
from midgard_services.lab.chaos.verdict import Acknowledgement, count_violations, stale_writes

W = "/v1/worlds/main"


async def test_each_user_may_do_its_work_and_a_standby_takes_over(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "_schedule", lambda _: iter([("freeze", "leading resolver")]))
    async with open_deployment(tmp_path, seed=1) as deployment:
        async with httpx.AsyncClient(
            base_url=deployment.gateways[0].base_url, timeout=90, trust_env=False
        ) as http:
            await use_the_rest_of_the_api(http, deployment.operator_token)
        async with connect(deployment.cluster.url("resolver"), "resolver") as bus:
            for size in (10, 300_000):
                await SnapshotStore(bus, "other").save(bytes(size))
                assert await SnapshotStore(bus, "other").load() == bytes(size)
        outcome = await trial.run_trial(deployment, 1, 1, lambda _: None)
    assert outcome.is_sound, outcome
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
