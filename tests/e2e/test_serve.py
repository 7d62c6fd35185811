"""`midgard serve` when it is killed, stopped or given bad settings."""

import json
import os
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest

from tests.support.command_line import midgard
from tests.support.processes import freeze
from tests.support.served import Served, User

ACKNOWLEDGED_BEFORE_KILL = 300


def rename(user, name):
    return user.post({"type": "rename_village", "village": user.village, "name": name}, key=name)


def moved(user, server):
    again = User(server, user.token, user.id)
    again.village = user.village
    return again


def kill_under_load(server, users, label, broker):
    """The receipts that were given, and the commands that were in flight, by name."""
    receipts, unknown, enough = {}, {}, threading.Event()

    def flood(user):
        for name in (f"{label} {user.id} {number}" for number in count()):
            try:
                answer = rename(user, name)
            except httpx.TransportError:
                answer = None
            if answer is None or answer.status_code != 200:
                unknown[name] = user
                enough.set()
                return
            receipts[name] = answer.json()
            if len(receipts) >= ACKNOWLEDGED_BEFORE_KILL:
                enough.set()

    with ThreadPoolExecutor(len(users)) as pool:
        floods = [pool.submit(flood, user) for user in users]
        enough.wait()
        server.kill(broker=broker)
    assert [flood.result() for flood in floods] == [None] * len(users)
    assert len(receipts) >= ACKNOWLEDGED_BEFORE_KILL
    return receipts, unknown


def test_after_kill_9_every_acknowledged_command_is_there_exactly_once(tmp_path):
    data, receipts, unknown, users = tmp_path / "data", {}, {}, []
    for label, broker_too in (("all", True), ("broker left", False), ("end", None)):
        with Served(data) as server:
            users = [moved(user, server) for user in users]
            users = users or [server.player(f"Player {number}") for number in range(6)]
            receipts |= {
                name: rename(moved(user, server), name).json() for name, user in unknown.items()
            }
            if broker_too is not None:
                given, unknown = kill_under_load(server, users, label, broker_too)
                receipts |= given

    assert server.process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.kill(server.pid_of("broker"), 0)
    archive = tmp_path / "main.jsonl"
    assert midgard("export", "--data", data, "--out", archive).returncode == 0
    assert midgard("audit", "--log", archive).returncode == 0
    records = [json.loads(line) for line in archive.read_text().splitlines()[1:-1]]
    names = [record["order"]["command"].get("name") for record in records]
    assert Counter(filter(None, names)) == Counter(receipts.keys())
    for name, receipt in receipts.items():
        position = receipt["position"]
        assert (names[position - 1], records[position - 1]["hash"]) == (name, receipt["hash"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as server:
        yield server


def test_a_command_sent_while_the_resolver_is_frozen_is_pending_and_then_done(server):
    astrid = server.player("Astrid")
    freeze(server.pid_of("resolver"))
    pending = rename(astrid, "Later")
    os.kill(server.pid_of("resolver"), signal.SIGKILL)
    assert (pending.status_code, pending.json()["code"]) == (202, "pending")
    server.wait_for("resolver_leading", count=2)
    assert rename(astrid, "Later").json()["position"] == 3


def error_of(result):
    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    return line


def test_a_port_or_a_data_folder_in_use_is_named_and_nothing_is_harmed(server, tmp_path):
    port, data = server.address.rpartition(":")[2], tmp_path / "data"
    assert f"{port}" in error_of(midgard("serve", "--data", data, "--port", port))
    assert not data.exists()
    assert "in use" in error_of(midgard("serve", "--data", server.data, "--port", 0))
    assert server.http.get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--ruleset", "bad.toml", "units.bondi.sped"),
        ("--speed", "fast", "--speed"),
        ("--seed", "-1", "--seed"),
        ("--world", "a.b", "world's name"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_made(tmp_path, monkeypatch, option, value, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.toml").write_text('extends = "midgard"\nunits.bondi.sped = 7\n')
    assert cause in error_of(midgard("serve", "--data", "data", "--port", 0, option, value))
    assert not (tmp_path / "data").exists()


def test_a_wrong_password_for_the_broker_is_named_and_not_shown(server):
    address = f"127.0.0.1:{server.entries('broker started')[-1]['port']}"
    result = midgard("service", "resolver", "--nats", f"nats://midgard:hunter2@{address}")
    assert result.returncode == 2
    assert "Authorization Violation" in result.stderr.splitlines()[-1]
    assert "hunter2" not in result.stderr
