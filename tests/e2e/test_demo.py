"""`midgard demo`, and the lines that it tells its user to try."""

import asyncio
import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx

from midgard_services.infra.bus import connect
from midgard_services.infra.nats_server import DataFolder, PrivateBroker
from midgard_services.infra.worlds import import_world
from midgard_services.lab import demo
from tests.support.command_line import environment, midgard, start
from tests.support.game_kit import Game, bare


@contextmanager
def running_demo(*options, **variables):
    """Gives the world's URL and the printed lines. Ctrl-C must then end it without a complaint."""
    with start("demo", "--port", 0, "--days", 1, *options, **variables) as process:
        try:
            printed = []
            for line in process.stdout:
                printed.append(line.rstrip())
                if " audit " in line:
                    break
            assert printed, process.stderr.read()
            yield printed[0].split()[-1] + "/v1/worlds/main", printed
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
    assert process.returncode == 0, errors
    assert [line for line in errors.splitlines() if not line.startswith("Playing the")] == []


def get(url, **query):
    return httpx.get(url, params=query, trust_env=False, timeout=30)


def test_the_printed_lines_work_the_bots_play_on_and_nothing_is_left(tmp_path):
    with running_demo(TMPDIR=tmp_path) as (url, printed):
        world = get(url).json()
        assert (world["players"], world["paused"]) == (demo.PLAYERS, False)
        assert world["speed"] == demo.SPEED

        script = "\n".join(line for line in printed if line.startswith("  "))
        local = environment(no_proxy="*")
        done = subprocess.run(["sh", "-ec", script], env=local, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        for expected in ('"rank":1', '"yggdrasil"', '"player_joined"', '"villages"', "Sound:"):
            assert expected in done.stdout
        assert '"code"' not in done.stdout

        # Only a command queues a building, and here only bots send those.
        query = f"""SELECT count(*) AS n FROM events
            WHERE position > {world["position"]} AND type = 'build_queued'"""
        [folder] = tmp_path.iterdir()
        while not count(folder, query):
            get(url, min_position=get(url).json()["position"] + 20)
    assert not list(tmp_path.iterdir())


def count(folder, query):
    return json.loads(midgard("sql", "--data", folder, query, "--format", "json").stdout)[0]["n"]


def test_a_kept_demo_is_resumed(tmp_path):
    with running_demo("--data", tmp_path) as (url, _):
        first = get(url).json()
    with running_demo("--data", tmp_path) as (url, _):
        second = get(url).json()
    assert second["position"] > first["position"]
    assert (second["epoch"], second["players"]) == (first["epoch"], demo.PLAYERS)


async def test_no_bots_are_let_into_a_real_world(tmp_path):
    game = Game(**bare())
    async with (
        PrivateBroker(DataFolder(tmp_path).broker) as broker,
        connect(broker.url, "test") as bus,
    ):
        await import_world(bus, "main", game.lines)
    done = await asyncio.to_thread(midgard, "demo", "--port", 0, "--data", tmp_path)
    assert (done.returncode, "not a demo" in done.stderr) == (2, True)
    assert game.world.hash in midgard("audit", "--data", tmp_path).stdout


def test_only_the_default_port_gives_way(monkeypatch):
    with socket.create_server((demo.HOST, 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(demo, "USUAL_PORT", port)
        assert demo._usual_or_any_port() == 0
        done = midgard("demo", "--port", port)
        assert (done.returncode, str(port) in done.stderr) == (2, True)
        assert "Traceback" not in done.stderr
    assert demo._usual_or_any_port() == port
