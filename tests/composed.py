"""Runs deploy/compose.yaml with no Docker engine, and uses it: python -m tests.composed

Compose itself expands the file. Each container becomes a process with the container's command and
environment, a loopback address of its own (so Linux only), and a folder for each volume.
"""

import json
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import duckdb
import httpx
from websockets.sync.client import connect

from midgard_services.infra.nats_server import find_server
from tests.support.command_line import MIDGARD, environment
from tests.support.easy_hold import EASY, assault, barracks
from tests.support.game_kit import bare
from tests.support.served import PASSWORD, WAIT_S, Site, User

DEPLOY = Path(__file__).parents[1] / "deploy"


class Composition(ExitStack):
    def __init__(self, folder, **settings):
        super().__init__()
        self.folder = folder
        subprocess.run([DEPLOY / "make-env", folder / "env"], check=True)
        compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        compose += ["--file", DEPLOY / "compose.yaml", "--env-file", folder / "env"]
        compose += ["--profile", "tools", "config", "--format", "json"]
        expanded = subprocess.check_output(compose, env=environment(**settings))
        self.services = json.loads(expanded)["services"]
        self._network = f"127.{1 + secrets.randbelow(250)}"

    def address(self, name, copy=1):
        return f"{self._network}.{list(self.services).index(name)}.{copy}"

    def copies(self, name):
        return range(1, self.services[name].get("deploy", {}).get("replicas", 1) + 1)

    def up(self, *names, most_copies=2):
        for name in names:
            for copy in self.copies(name)[:most_copies]:
                command, variables = self._container(name, copy)
                with (self.folder / f"{name}.{copy}.log").open("a") as log:
                    process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
                self.callback(process.wait)
                self.callback(process.terminate)
        for name in names:
            if probe := self.services[name].get("healthcheck"):
                command = [self._local(word, name, 1) for word in probe["test"][1:]]
                is_curl = command[0] == "curl"
                command += (
                    ["--noproxy", "*", "--output", "/dev/null"] if is_curl else ["--no-proxy"]
                )
                until(lambda command=command: subprocess.call(command) == 0, f"{name}'s health")

    def run(self, name, *arguments):
        """As `docker compose run`. Gives the output."""
        command, variables = self._container(name, 1, arguments)
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        print(f"{name}: {' '.join(arguments)}\n{done.stdout}{done.stderr}", flush=True)
        assert done.returncode == 0
        assert "violation" not in done.stderr.lower()
        return done.stdout

    def site(self, gateway):
        site = Site(f"http://{self.address(gateway)}:8000")
        site.operator = User(site, self.services["owner"]["environment"]["MIDGARD_OPERATOR_TOKEN"])
        return site

    def _container(self, name, copy, arguments=()):
        service = self.services[name]
        program = [find_server(for_cluster=True)] if service.get("entrypoint") else MIDGARD
        words = [self._local(word, name, copy) for word in arguments or service["command"]]
        given = service["environment"].items()
        variables = {key: self._local(value, name, copy) for key, value in given if value}
        return [*program, *words], environment(**variables)

    def _local(self, text, name, copy):
        for volume in self.services[name].get("volumes", ()):
            # The source of a bind mount is an absolute path.
            (self.folder / volume["source"]).mkdir(exist_ok=True)
            text = text.replace(volume["target"], str(self.folder / volume["source"]))
        text = re.sub(r"0\.0\.0\.0|127\.0\.0\.1|localhost", self.address(name, copy), text)
        return re.sub(r"nats-\d(?=:)", lambda node: self.address(node[0]), text)


def until(holds, what):
    deadline = time.monotonic() + 3 * WAIT_S
    while not holds():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.25)


def next_frame(user, path, act):
    """What a stream says after `act`."""
    ticket = user.post(None, path="/stream-tickets").json()["ticket"]
    address = user.site.address.replace("http", "ws", 1)
    with connect(f"{address}{user.site.world}{path}?ticket={ticket}", proxy=None) as stream:
        stream.recv(WAIT_S)
        act()
        while (frame := json.loads(stream.recv(WAIT_S)))["type"] == "heartbeat":
            pass
        return frame


def talk(jarl, karl):
    """Each is at a gateway of their own."""
    jarl.send("found_alliance", name="Ravens", tag="RAV")
    jarl.send("invite_player", player=karl.id)
    alliance = jarl.view("/membership")["alliance"]["id"]
    karl.send("accept_invitation", alliance=alliance)
    jarl.site.position, path = karl.site.position, f"/alliances/{alliance}"
    heard = next_frame(jarl, "/stream", lambda: karl.post({"text": "Hi"}, None, f"{path}/chat"))
    assert heard["type"] == "chat", heard
    assert jarl.post({"text": "Dawn"}, None, f"{path}/notices").status_code == 200
    assert [each["text"] for each in jarl.view(f"{path}/chat")["messages"]] == ["Hi"]
    assert [each["text"] for each in karl.view(f"{path}/notices")["notices"]] == ["Dawn"]


def win_a_tribute(jarl):
    operator = jarl.site.operator
    operator.send("set_building", village=jarl.village, building="great_hall", level=3)
    hold = jarl.send("found_hold", village=jarl.village)["events"][-1]["hold"]
    frame = next_frame(jarl, f"/holds/{hold}/stream", lambda: jarl.post(barracks(hold)))
    assert frame["changes"]
    operator.send("step_hold", hold=hold, ticks=50)
    assert jarl.post(assault(hold, 1)).status_code == 200
    operator.send("step_hold", hold=hold, ticks=1_000)
    until(lambda: jarl.view("/holds")["holds"][0]["tributes"], "a tribute")


def analyse(cluster, site):
    token = cluster.run("owner", "admin", "token", "issue", "Saga", "--role", "analyst").strip()
    analyst, count = User(site, token), "SELECT count(*) FROM players"
    rows = analyst.post({"query": count, "min_position": site.position}, path="/sql").json()
    assert rows["rows"] == [[2]], rows
    (cluster.folder / "world.duckdb").write_bytes(analyst.get("/snapshot").content)
    with duckdb.connect(cluster.folder / "world.duckdb") as snapshot:
        assert snapshot.sql(count).fetchall() == [(2,)]
    assert cluster.run("reader", "sql", count, "--format", "csv").split()[-1] == "2"
    cluster.run("reader", "snapshot", "--out", "/var/lib/midgard/world.duckdb")
    cluster.run("reader", "audit")
    cluster.run("reader", "export", "--out", "/var/lib/midgard/main.jsonl.gz")
    cluster.run("reader", "audit", "--log", "/var/lib/midgard/main.jsonl.gz")


def administer(cluster, jarl):
    rename = {"type": "rename_village", "village": jarl.village, "name": "Hedeby"}
    cluster.run("owner", "admin", "pause")
    assert jarl.post(rename).json()["code"] == "world_paused"
    cluster.run("owner", "admin", "resume")
    assert jarl.post(rename).status_code == 200
    cluster.run("owner", "admin", "reset-password", "Karl")
    assert "chat messages 1" in cluster.run("owner", "admin", "erase", "Karl", "--yes")
    cluster.run("owner", "admin", "create", "second")
    until(lambda: jarl.site.http.get("/readyz?world=second").is_success, "the second world")
    cluster.run("owner")


def check_metrics(cluster):
    shown = ""
    for name, service in cluster.services.items():
        if port := service.get("environment", {}).get("MIDGARD_METRICS_PORT"):
            for copy in cluster.copies(name):
                url = f"http://{cluster.address(name, copy)}:{port}/metrics"
                shown += httpx.get(url, trust_env=False, timeout=WAIT_S).text
    backup = httpx.get(f"http://{cluster.address('backup')}:9400/metrics", trust_env=False)
    assert "midgard_backup_age_seconds{" in backup.text
    assert len(re.findall(r"^midgard_up\S+ 1", shown, re.MULTILINE)) == 22
    leading = re.findall(r'^midgard_resolver_leading\S+"main"\S+ (\d)', shown, re.MULTILINE)
    # A leader that was replaced in a quiet world learns of it only at its next write.
    assert sorted(leading) in (["0", "1"], ["1", "1"])


def rehearse(folder):
    rules = folder / "rules.json"
    rules.write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    cluster = Composition(folder, MIDGARD_RULESET=rules, MIDGARD_SEED=1, MIDGARD_CLOCK="manual")
    nodes = list(cluster.services["prepare"]["depends_on"])
    rest = [n for n, each in cluster.services.items() if "prepare" in each.get("depends_on", ())]
    with cluster:
        cluster.up(*nodes)
        cluster.run("prepare")
        cluster.up(*rest)
        site = cluster.site("gateway-1")
        jarl = site.player("Jarl")
        talk(jarl, cluster.site("gateway-2").player("Karl"))
        win_a_tribute(jarl)
        analyse(cluster, site)
        administer(cluster, jarl)
        check_metrics(cluster)
        until(lambda: '"second"' in (folder / "backup.1.log").read_text(), "the backup")

    for node in nodes:
        shutil.rmtree(folder / node)
    with cluster:
        cluster.up(*nodes)
        cluster.run("owner", "restore", "--from", "/var/lib/midgard")
        cluster.run("prepare")
        cluster.up(*(name for name in rest if not name.endswith("-2")), most_copies=1)
        cluster.run("owner", "admin", "resume")
        site = cluster.site("gateway-1")
        login = site.http.post("/v1/tokens", json={"name": "Jarl", "password": PASSWORD})
        jarl = User(site, login.json()["token"])
        [village] = jarl.view("/me")["villages"]
        assert (village["name"], jarl.view("/holds")["holds"][0]["tributes"]) == ("Hedeby", 1)
        jarl.send("rename_village", village=village["id"], name="Birka")
        cluster.run("reader", "audit")
    refused = [log.name for log in folder.glob("*.log") if "violation" in log.read_text().lower()]
    assert not refused, f"NATS refused something: see {refused}"


if __name__ == "__main__":
    scratch = Path(mkdtemp(prefix="midgard-composed-"))
    print(f"The logs are in {scratch}, and stay there after a failure.", file=sys.stderr)
    rehearse(scratch)
    shutil.rmtree(scratch)
    print("The Compose file's services work together.")
