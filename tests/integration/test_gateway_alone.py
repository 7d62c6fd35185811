import asyncio

import msgspec
import pytest

from midgard_contracts.wire import MAX_BODY_BYTES, Reply, Request, commands_subject
from midgard_services.gateway import GatewayError, listen
from tests.support.lone_gateway import W, bearer, staged

JOIN = {"type": "join_world"}


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        yield stage


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as held:
        port = held.getsockname()[1]
        with pytest.raises(GatewayError, match=f"Port {port} on 127.0.0.1 is in use"):
            listen("127.0.0.1", port)
    with pytest.raises(GatewayError, match="no port 70000"):
        listen("127.0.0.1", 70_000)


async def test_without_services_it_is_alive_and_says_what_is_missing(stage):
    headers = bearer(await stage.token(1))
    async with stage.gateway() as gateway:
        alive, ready = await gateway.http.get("/healthz"), await gateway.http.get("/readyz")
        command = await gateway.http.post(f"{W}/commands", json=JOIN, headers=headers)
        view = await gateway.http.get(W)

    assert alive.status_code == 200
    for response, part in ((ready, "resolver of main"), (command, "map"), (view, "projector")):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
        assert part in response.json()["detail"]
    assert command.headers["Idempotency-Key"]


async def test_an_endless_body_is_refused_before_it_ends(stage):
    async with stage.gateway() as gateway:
        reader, writer = await asyncio.open_connection("127.0.0.1", gateway.port)
        writer.write(
            b"POST /v1/tokens HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        writer.write(b"%x\r\n%b\r\n" % (MAX_BODY_BYTES + 1, b" " * (MAX_BODY_BYTES + 1)))
        assert (await reader.readline()).startswith(b"HTTP/1.1 413")
        writer.close()


@pytest.mark.parametrize("proxies", [(), ("127.0.0.1",)])
async def test_logins_and_sign_ups_are_limited_for_each_address(stage, proxies):
    async def post(path, address):
        # A blank name is refused before any password is hashed, which keeps this quick.
        form = {"name": " ", "password": "a long winter"}
        return await gateway.http.post(path, json=form, headers={"X-Forwarded-For": address})

    async with stage.gateway(trusted_proxies=proxies) as gateway:
        for path, burst in (("/v1/accounts", 20), ("/v1/tokens", 30)):
            tries = [await post(path, f"2001:db8::{n + 1:x}") for n in range(burst + 10)]
            elsewhere = [await post(path, "2001:db8:1::1") for _ in range(3)]

            assert {response.status_code for response in tries[:burst]} == {400}
            limited = [response for response in tries if response.status_code == 429]
            assert int(limited[0].headers["Retry-After"]) >= 1
            assert any(response.status_code == 429 for response in elsewhere) == (not proxies)


async def test_stopping_closes_streams_and_finishes_the_commands_under_way(stage):
    token, taken, release = await stage.token(1), asyncio.Queue(), asyncio.Event()

    async def slow_service(data):
        taken.put_nowait(msgspec.json.decode(data, type=Request))
        await release.wait()
        return msgspec.json.encode(Reply(200, msgspec.Raw(b'{"position":2}')))

    async with (
        stage.bus.serve(commands_subject("main", "map"), slow_service),
        stage.gateway() as gateway,
    ):
        stream = await gateway.stream(token)
        posting = gateway.http.post(f"{W}/commands", json=JOIN, headers=bearer(token))
        posted, request = asyncio.create_task(posting), await taken.get()
        gateway.stop.set()
        await stream.wait_closed()
        assert not gateway.running.done()
        release.set()
        response = await posted

    assert stream.close_code == 1012
    assert (response.json(), response.headers["Idempotency-Key"]) == ({"position": 2}, request.key)
