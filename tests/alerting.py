"""Tries deploy/prometheus/alerts.yml on a real Prometheus: python -m tests.alerting

It starts a cluster in namespaces of its own, as `midgard chaos` does, and checks that no alert is
pending. It then silences a node, fills a disk, cuts the backup off and starts a resolver with a
wrong clock. Four alerts must fire, and must end when all is put right. It needs `prometheus`.
"""

import asyncio
import json
import os
import sys
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from midgard_services.infra.bus import connect
from midgard_services.infra.nats_server.binary import SETTING, find_server
from midgard_services.lab.chaos import wrong_clock
from midgard_services.lab.chaos.cluster import NODES, Cluster, has_leader
from midgard_services.lab.chaos.deployment import until
from midgard_services.lab.chaos.hosts import open_hosts, restart_in_namespaces
from midgard_services.lab.chaos.members import Member, running
from midgard_services.server.preparing import prepare_broker
from midgard_services.server.settings import ServerSettings
from tests.support.command_line import MIDGARD

RULES = Path(__file__).parents[1] / "deploy/prometheus/alerts.yml"
WANTED = {"MidgardNodeLost", "MidgardDiskLow", "MidgardBackupStale", "MidgardClockSkew"}
# The namespace is ours alone, so every port is free.
PORTS = {"resolver": 9401, "projector": 9402, "backup": 9403}
PROMETHEUS = "127.0.0.1:9090"
WAIT_S = 420


def prometheus(folder):
    targets = [f"127.0.0.1:{port}" for port in PORTS.values()]
    settings = {
        "global": {"scrape_interval": "2s", "evaluation_interval": "2s"},
        "rule_files": [str(RULES)],
        "scrape_configs": [{"job_name": "midgard", "static_configs": [{"targets": targets}]}],
    }
    (folder / "prometheus.yml").write_text(json.dumps(settings))
    command = ["prometheus", f"--config.file={folder}/prometheus.yml"]
    command += [f"--storage.tsdb.path={folder}/series", f"--web.listen-address={PROMETHEUS}"]
    return Member("prometheus", command, {}, folder)


async def wait_for(http, query, holds):
    """The first result of the query that `holds`."""
    async with asyncio.timeout(WAIT_S):
        while True:
            with suppress(httpx.HTTPError):
                answer = (await http.get("/query", params={"query": query})).raise_for_status()
                if holds(result := answer.json()["data"]["result"]):
                    return result
            await asyncio.sleep(1)


def names(result):
    return {each["metric"]["alertname"] for each in result}


async def rehearse(folder, stack):
    hosts = await stack.enter_async_context(open_hosts(folder, NODES))
    cluster, victim = Cluster(folder, hosts=hosts), hosts[0]
    await stack.enter_async_context(running(cluster.nodes))
    bus = await until(lambda: stack.enter_async_context(connect(cluster.url("owner"), "o")), "NATS")
    await until(lambda: has_leader(bus), "a leader")
    await prepare_broker(bus, "main", ServerSettings().creation(), None)

    def part(name, arguments, url):
        command = [*MIDGARD, *map(str, arguments), f"--metrics-port={PORTS[name]}"]
        return Member(name, command, {"MIDGARD_NATS": url}, folder)

    resolver = part("resolver", ["service", "resolver"], cluster.url("resolver"))
    data = victim.disk / "projector"
    projector = part(
        "projector", ["service", "projector", "--data", data], cluster.url("projector")
    )
    # The backup knows only the node that will go silent.
    first_node = cluster.url("backup").split(",")[0]
    backup = part("backup", ["backup", "--follow", "--to", folder / "backup"], first_node)
    await stack.enter_async_context(running([resolver, projector, backup, prometheus(folder)]))
    http = httpx.AsyncClient(base_url=f"http://{PROMETHEUS}/api/v1", trust_env=False)
    await stack.enter_async_context(http)
    watched = "{__name__=~'midgard_(replicas_behind|backup_age_seconds|disk_free_ratio)'} >= 0"
    await wait_for(http, watched, lambda result: len(result) == 4)
    await wait_for(http, "ALERTS", lambda result: not result)
    print("No alert is pending.", flush=True)

    right, began_s = resolver.command, time.monotonic()
    async with victim.silent(), victim.disk_full():
        await resolver.restart([sys.executable, "-m", wrong_clock.__name__, "60", *right[3:]])
        await wait_for(http, "ALERTS{alertstate='firing'}", lambda result: names(result) >= WANTED)
        print(f"After {time.monotonic() - began_s:.0f} s:")
        for alert in (await http.get("/alerts")).json()["data"]["alerts"]:
            print(alert["state"], alert["labels"]["alertname"], alert["annotations"]["summary"])
    await cluster.nodes[0].restart()
    await resolver.restart(right)
    await wait_for(http, "midgard_replicas_behind == 0", bool)
    await wait_for(http, "ALERTS", lambda result: not names(result) & WANTED)
    print("They have all ended.")


async def main():
    async with AsyncExitStack() as stack:
        await rehearse(Path(stack.enter_context(TemporaryDirectory())), stack)


if __name__ == "__main__":
    if sys.argv[1:] != ["--in-namespaces"]:
        os.environ[SETTING] = str(find_server(for_cluster=True))
        restart_in_namespaces([sys.executable, "-m", "tests.alerting", "--in-namespaces"])
    asyncio.run(main())
