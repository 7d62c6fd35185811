"""The files of deploy/ name only what the code has. deploy/check gives them to their validators."""

import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import typer
import yaml

from midgard_services.cli import _app_for
from midgard_services.infra import metrics
from midgard_services.infra.bus.server_info import LEAST_CLUSTER_VERSION
from midgard_services.lab.chaos.cluster import USERS
from midgard_services.server.scraping import _MergedCollector
from midgard_services.server.services import SERVICES
from midgard_services.server.settings import OPERATOR_TOKEN_VARIABLE

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE_TEXT = (DEPLOY / "compose.yaml").read_text()
COMPOSED = yaml.safe_load(COMPOSE_TEXT)["services"]
NODES = {name: each for name, each in COMPOSED.items() if each["image"].startswith("nats:")}
OURS = {n: each for n, each in COMPOSED.items() if each["image"] == "midgard" and "command" in each}
CONTAINERS = {name: each for name, each in OURS.items() if each["command"][0] == "service"}
SUFFIXES = {"counter": ["_total"], "gauge": [""], "histogram": ["_bucket", "_count", "_sum"]}


def parsed(arguments):
    """The command that would run. An unknown command or option raises."""
    command, rest = typer.main.get_command(_app_for(arguments[0])), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[rest.pop(0)]
    command.make_context("midgard", rest)
    return command


def test_alerts_name_only_metrics_that_are_exported():
    families = [*metrics.REGISTRY.collect(), *_MergedCollector("any", {}).collect()]
    exported = {each.name + suffix for each in families for suffix in SUFFIXES[each.type]}
    named = set(re.findall(r"midgard_\w+", (DEPLOY / "prometheus/alerts.yml").read_text()))
    assert named
    assert named <= exported


def test_prometheus_scrapes_every_service():
    [job] = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    [found] = job["dns_sd_configs"]
    ports = {name: each["environment"]["MIDGARD_METRICS_PORT"] for name, each in CONTAINERS.items()}
    ports["backup"] = COMPOSED["backup"]["environment"]["MIDGARD_BACKUP_METRICS_PORT"]
    assert ports == dict.fromkeys(found["names"], str(found["port"]))


def test_compose_runs_two_copies_of_every_service():
    copies = [
        each["command"][1]
        for each in CONTAINERS.values()
        for _ in range(each.get("deploy", {}).get("replicas", 1))
    ]
    assert sorted(copies) == sorted([*SERVICES.keys() - {"commands"}] * 2)


@pytest.mark.parametrize("name", OURS)
def test_a_container_has_real_options_and_its_own_user(name, monkeypatch):
    arguments, variables = OURS[name]["command"], OURS[name]["environment"]
    monkeypatch.setenv("MIDGARD_NATS", variables["MIDGARD_NATS"])
    read = {option.envvar for option in parsed(arguments).params}
    assert variables.keys() <= read | {"MIDGARD_NATS", OPERATOR_TOKEN_VARIABLE}
    assert "$" not in "".join(arguments)

    part = name.split("-")[0]
    user = part if part in USERS else "commands" if name in CONTAINERS else "owner"
    login = urlsplit(variables["MIDGARD_NATS"].replace("?", ""))
    assert (login.username, login.password) == (user, f"${{MIDGARD_{user.upper()}_PASSWORD:}}")


def test_a_node_has_every_variable_that_its_files_read():
    files = "".join(
        (DEPLOY / f"nats/{n}.conf").read_text() for n in ("node", "common", "users", "feed")
    )
    wanted = set(re.findall(r"\$(MIDGARD_\w+)", files))
    assert [set(node["environment"]) for node in NODES.values()] == [wanted] * 3


def test_the_nodes_survive_a_lost_disk_and_may_write_to_their_volumes():
    for name, node in NODES.items():
        assert tuple(map(int, re.findall(r"\d+", node["image"]))) >= LEAST_CLUSTER_VERSION
        assert f"{name}:/var/lib/{name}" in COMPOSED["node-volumes"]["volumes"]
        assert f"/var/lib/{name}" in (DEPLOY / "Dockerfile").read_text()


def test_no_secret_has_a_default_and_make_env_writes_each_once(tmp_path):
    file, command = tmp_path / "env", [DEPLOY / "make-env", tmp_path / "env"]
    subprocess.run(command, check=True)
    secrets = dict(line.split("=") for line in file.read_text().splitlines())

    assert set(re.findall(r"\$\{?MIDGARD_[^}]*", COMPOSE_TEXT)) == {f"${{{n}:?" for n in secrets}
    assert len(set(secrets.values())) == len(USERS) + 1
    assert file.stat().st_mode & 0o777 == 0o600
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert all(value in file.read_text() for value in secrets.values())


def test_the_units_and_the_image_run_real_commands(monkeypatch):
    monkeypatch.setenv("MIDGARD_NATS", "from the unit's file")
    units = "".join(unit.read_text() for unit in sorted(DEPLOY.glob("systemd/*.service")))
    lines = re.findall(r"^ExecStart=\S+/midgard (.*)", units, re.MULTILINE)
    [default] = re.findall(r"^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)
    commands = [*map(shlex.split, lines), yaml.safe_load(default)]
    assert [parsed(each).name for each in commands] == ["backup", "serve", "service", "serve"]
