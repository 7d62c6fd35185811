"""A server as its operator meets it: metrics, limits, a full disk, a damaged log, and SIGTERM."""

import asyncio
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, aclosing, asynccontextmanager

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from midgard_contracts.wire import records_subject
from midgard_services.cli.options import checked_origins, checked_proxies
from midgard_services.infra.bus import OrderLog, RecordLog, connect
from midgard_services.infra.nats_server import DataFolder, running_url
from midgard_services.infra.worlds import WorldCard, post_card, watch_worlds
from midgard_services.lab.chaos.deployment import until
from midgard_services.operations.errors import ToolError
from tests.support.easy_hold import barracks
from tests.support.processes import freeze
from tests.support.served import WAIT_S, Served

ORIGIN = "https://play.example"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = ["--metrics-port", 0, "--cors-origin", ORIGIN, "--trusted-proxy", "127.0.0.0/8"]
    options += ["--clock", "wall", "--speed", 1_000]
    with Served(tmp_path_factory.mktemp("data"), *options, rate_limit=True) as server:
        yield server


@pytest.fixture(scope="module")
def astrid(server):
    return server.player("Astrid")


@pytest.fixture
async def bus(server):
    async with connect(running_url(DataFolder(server.data).broker), "test") as bus:
        yield bus


def rename(user, name):
    return user.post({"type": "rename_village", "village": user.village, "name": name}, key=name)


def metric(server, name, **labels):
    address = f"http://127.0.0.1:{server.wait_for('metrics_open')['port']}/metrics"
    families = text_string_to_metric_families(
        httpx.get(address, trust_env=False, timeout=WAIT_S).text
    )
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def eventually(is_so, what):
    return until(lambda: asyncio.to_thread(is_so), what)


async def test_one_scrape_shows_every_process(server, astrid):
    astrid.send("upgrade_building", village=astrid.village, building="farm")
    assert astrid.post({"type": "join_world"}).status_code == 409
    assert astrid.post({"type": "join_world", "as": "king"}).status_code == 400
    for outcome, count in (("done", 2), ("refused", 1), ("invalid_command", 1)):
        assert metric(server, "midgard_commands_total", world="main", outcome=outcome) == count
    assert metric(server, "midgard_command_seconds_count", service="commands") == 3
    assert metric(server, "midgard_resolver_leading", service="resolver") == 1
    assert metric(server, "midgard_up") == metric(server, "midgard_broker_connected") == 5
    await eventually(lambda: metric(server, "midgard_timer_lateness_seconds_count"), "the farm")
    assert server.http.get("/metrics").status_code == 404


def test_a_command_for_the_inside_of_a_hold_is_counted(server, astrid):
    outcome = astrid.post(barracks(999)).json()["code"]
    assert metric(server, "midgard_commands_total", service="holds", outcome=outcome) == 1
    assert metric(server, "midgard_command_seconds_count", service="holds") == 1


def test_only_a_named_origin_may_call_from_a_page(server):
    asking = {"Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "authorization, content-type, idempotency-key"
    for origin, status in ((ORIGIN, 200), ("https://other.example", 400)):
        answer = server.http.options(
            f"{server.world}/commands", headers=asking | {"Origin": origin}
        )
        assert answer.status_code == status
    exposed = server.http.get(server.world, headers={"Origin": ORIGIN}).headers
    assert exposed["Access-Control-Expose-Headers"] == "Idempotency-Key, Retry-After"


def test_views_are_limited_for_each_address_behind_the_proxy(server, astrid):
    # A bad parameter is refused after the limit, and before any work.
    path, url = f"{server.world}?no=1", server.http.base_url
    look = f"GET {path} HTTP/1.1\r\nHost: {url.host}\r\nX-Forwarded-For: 192.0.2.1\r\n"
    # Many are sent at once. One by one, a busy machine would stay under the limit.
    answers = []
    with ExitStack() as stack:
        address = url.host, url.port
        connections = [
            stack.enter_context(socket.create_connection(address, WAIT_S)) for _ in range(10)
        ]
        for connection in connections:
            connection.sendall((f"{look}\r\n" * 99 + f"{look}Connection: close\r\n\r\n").encode())
        for connection in connections:
            answers += stack.enter_context(connection.makefile()).read().lower().split("http/1.1 ")
    refused = next(answer for answer in answers if answer.startswith("429"))
    assert "retry-after: 1" in refused.splitlines()
    other = server.http.get(path, headers={"X-Forwarded-For": "192.0.2.2"})
    assert (other.status_code, astrid.get("/me").status_code) == (400, 200)


def test_a_banned_player_cannot_fill_the_log(server):
    fenrir = server.player("Fenrir")
    server.operator.send("ban_player", player=fenrir.id)
    large = {"type": "describe_alliance", "description": "howl " * 2_000}
    answers = [fenrir.post(large).json() for _ in range(3)]
    assert [each["code"] for each in answers] == ["banned", "rate_limited", "rate_limited"]
    assert ["position" in each for each in answers] == [True, False, False]


def test_a_flooding_player_is_refused_and_the_others_are_not(server, astrid):
    loki = server.player("Loki")
    flood = [{"type": "rename_village", "village": loki.village, "name": "Mine"}] * 100
    with ThreadPoolExecutor(8) as pool:
        floods = [pool.submit(loki.post, flood) for _ in range(40)]
        assert {rename(astrid, f"Calm {n}").status_code for n in range(10)} == {200}
    assert {each.result().status_code for each in floods} == {200, 429}


@asynccontextmanager
async def full(bus, stream):
    jetstream = bus.streams.jetstream
    info = await jetstream.stream_info(stream)
    await jetstream.update_stream(info.config, max_bytes=info.state.bytes + 1)
    yield
    await jetstream.update_stream(info.config)


@pytest.mark.parametrize(("log", "status"), [("ORDERS", 503), ("RECORDS", 202)])
async def test_a_full_disk_is_told_and_nothing_is_lost(server, astrid, bus, log, status):
    async with full(bus, f"MIDGARD_{log}_main"):
        answer = await asyncio.to_thread(rename, astrid, log)
        assert (answer.status_code, answer.headers["Retry-After"]) == (status, "1")
        assert "maximum bytes" in server.http.get("/readyz").json()["detail"]
        assert (metric(server, "midgard_resolver_lag_seconds") > 1) == (log == "RECORDS")
    await eventually(lambda: rename(astrid, log).status_code == 200, "recovery")
    assert server.http.get("/readyz").status_code == 200
    lines = [line async for lines in RecordLog(bus, "main").read(0) for line in lines]
    assert sum(b'"name":"%b"' % log.encode() in line for line in lines) == 1


async def test_a_broker_that_is_away_is_told_and_nothing_is_lost(server, astrid):
    freeze(server.pid_of("broker"))
    try:
        server.wait_for("broker_away", service="commands")
        await eventually(lambda: "the broker" in server.http.get("/readyz").text, "the gateway")
        answer = rename(astrid, "Away")
    finally:
        os.kill(server.pid_of("broker"), signal.SIGCONT)
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1")
    await eventually(lambda: rename(astrid, "Away").status_code == 200, "recovery")
    await eventually(lambda: server.http.get("/readyz").is_success, "readiness")


async def test_a_damaged_world_stops_alone_and_says_how_to_restore(server, astrid, bus):
    lines = [line async for lines in RecordLog(bus, "main").read(0) for line in lines][:3]
    lines[2] = lines[2].replace(b'"epoch":1', b'"epoch":7')
    damaged = RecordLog(bus, "damaged")
    await damaged.create()
    await (await damaged.writer()).append(lines)
    async with watch_worlds(bus) as worlds:
        await post_card(bus, WorldCard("damaged", 1, worlds.get("main").ruleset))

    cause = server.wait_for("world_stopped", service="resolver", world="damaged")["cause"]
    assert ("position 3" in cause, "midgard restore" in cause) == (True, True)
    assert rename(astrid, "Unharmed").status_code == 200
    await eventually(
        lambda: (
            "the resolver of damaged" in server.http.get("/readyz").json().get("waiting_for", ())
        ),
        "readiness without the damaged world",
    )
    assert server.http.get("/readyz?world=damaged").status_code == 503


async def test_a_service_does_not_send_its_answer_to_a_log(server, bus):
    log = RecordLog(bus, "main")
    for subject in ("midgard.main.resolver", "midgard.main.commands.map", "midgard.main.views"):
        await bus.client.publish(subject, b"", records_subject("main"))
        await bus.request(subject, b"")
    assert [line async for lines in log.read(0) for line in lines]


async def test_sigterm_answers_what_was_taken(server, astrid, bus):
    """This one comes last."""
    orders = OrderLog(bus, "main")
    after = await orders.last_sequence()
    freeze(server.pid_of("resolver"))
    try:
        sending = asyncio.create_task(asyncio.to_thread(rename, astrid, "Last"))
        async with aclosing(orders.follow(after)) as batches:
            while not any(b'"Last"' in each.data for each in await anext(batches)):
                pass
        server.process.terminate()
    finally:
        os.kill(server.pid_of("resolver"), signal.SIGCONT)
    assert ((await sending).status_code, server.stop()) == (200, 0)


def test_a_bad_proxy_or_origin_is_named():
    with pytest.raises(ToolError, match="--trusted-proxy"):
        checked_proxies(["proxy"])
    with pytest.raises(ToolError, match="--cors-origin"):
        checked_origins([f"{ORIGIN}/"])
