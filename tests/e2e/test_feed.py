"""The event feed of `midgard serve`, with the example service and the client's `follow`."""

import asyncio
import subprocess
import sys
from contextlib import aclosing, contextmanager
from pathlib import Path

import msgspec

import nats
from midgard_contracts.client import Client
from midgard_contracts.feed import feed_stream
from midgard_contracts.values import HOUR_MS
from tests.support.command_line import environment, midgard
from tests.support.served import OPERATOR_TOKEN, WAIT_S, Served

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "achievements.py"


@contextmanager
def achievements(url, file):
    command = [sys.executable, EXAMPLE, url, file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as service:
        try:
            yield service.stdout
        finally:
            service.terminate()


async def test_the_feed_and_its_consumers_go_on_after_the_server_is_killed(tmp_path):
    data, badges = tmp_path / "data", tmp_path / "badges.sqlite"
    with Served(data, "--feed") as server:
        url, port = (data / "feed-url").read_text().strip(), server.http.base_url.port
        astrid = server.player("Astrid")
        with achievements(url, badges) as printed:
            assert printed.readline() == f"Player {astrid.id} is a Settler\n"
        analyst = Client(server.address, OPERATOR_TOKEN)
        following = analyst.follow()
        followed = [await anext(following)]
        astrid.send("upgrade_building", village=astrid.village, building="farm")
        server.kill(broker=True)

    # With no memory of its own, the example can only know from its consumer where it stopped.
    badges.unlink()
    with Served(data, "--feed", "--port", port) as server, achievements(url, badges) as printed:
        server.operator.send("advance_clock", ms=HOUR_MS)
        assert printed.readline() == f"Player {astrid.id} is a Farmer\n"
        async with analyst, aclosing(following), asyncio.timeout(WAIT_S):
            past = [entry async for entry in analyst.follow(live=False)]
            followed += [await anext(following) for _ in past[1:]]
            assert followed == past
            assert [e async for e in analyst.follow(past[1].cursor, live=False)] == past[2:]
            arriving = asyncio.ensure_future(anext(following))
            paused = await analyst.pause_world()
            assert (await arriving).position == paused.position

        bus = await nats.connect(url)
        feed = await bus.jetstream().subscribe("midgard.main.events.*", stream=feed_stream("main"))
        published = [msgspec.json.decode((await feed.next_msg(WAIT_S)).data) for _ in past]
        assert published == server.operator.view("/events")["events"][: len(past)]

        server.operator.send("end_round")
        retire = "admin", "retire", "main", "--data", data, "--out", tmp_path / "main.jsonl"
        retired = midgard(*retire, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN)
        assert retired.returncode == 0, retired.stderr
        server.wait_for("world_released", service="feed")
        assert await bus.jetstream().streams_info() == []
        await bus.close()
