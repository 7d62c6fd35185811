"""What the gateway does with connections and requests, before any route sees them."""

import asyncio
import json
from contextlib import suppress

import pytest
from structlog.testing import capture_logs
from websockets.exceptions import InvalidStatus

from midgard_services.gateway.http.requests import MAX_HEAD_BYTES, MAX_PIPELINED
from tests.support.lone_gateway import next_frame, staged

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"
HALF_SENT = HEALTH[:-2]
# What `curl --http2` adds to a request on plain HTTP.
H2C = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
FORM = b'{"name": "Sigrid", "password": "a long winter"}'


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        yield stage


@pytest.fixture
async def dial():
    writers = []

    async def dial(gateway, data=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", gateway.port)
        writers.append(writer)
        writer.write(data)
        return reader, writer

    yield dial
    for writer in writers:
        writer.transport.abort()


async def answer(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    size = int(head.partition(b"content-length: ")[2].split()[0])
    return int(head.split()[1]), json.loads(await reader.readexactly(size))


async def refusal(reader):
    status, body = await answer(reader)
    assert await reader.read() == b""
    return status, body["code"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("waits", [False, True])
async def test_an_offer_of_http_2_is_declined_and_the_body_is_read(stage, dial, chunked, waits):
    framing = b"Transfer-Encoding: chunked" if chunked else b"Content-Length: %d" % len(FORM)
    body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(FORM), FORM) if chunked else FORM
    head = b"POST /v1/accounts HTTP/1.1\r\nHost: test\r\n%b%b\r\n" % (H2C, framing)
    async with stage.gateway() as gateway:
        if waits:
            reader, writer = await dial(gateway, head + b"Expect: 100-continue\r\n\r\n")
            assert b" 100 " in await reader.readuntil(b"\r\n\r\n")
            writer.write(body + HEALTH)
        else:
            reader, writer = await dial(gateway, head + b"\r\n" + body + HEALTH)
        (status, account), (next_status, _) = await answer(reader), await answer(reader)

    assert (status, account["name"], next_status) == (200, "Sigrid", 200)


@pytest.mark.parametrize(
    "request_bytes",
    [
        HALF_SENT + b"Cookie: " + b"c" * MAX_HEAD_BYTES + b"\r\n\r\n",
        HALF_SENT + b"Cookie: " + b"c" * 3_000_000,
        HALF_SENT + b"A: b\r\n" * 500_000,
        b"GET /" + b"a" * 3_000_000,
        b"\r\n" * 100_000,
    ],
    ids=["whole", "endless header", "endless headers", "endless URL", "blank lines"],
)
async def test_a_head_over_the_limit_is_refused(stage, dial, request_bytes):
    async with stage.gateway() as gateway:
        reader, _ = await dial(gateway, request_bytes)
        assert await refusal(reader) == (431, "headers_too_large")


async def test_the_limit_on_a_head_is_for_each_request(stage, dial):
    large = HALF_SENT + b"Cookie: " + b"c" * (MAX_HEAD_BYTES - 100) + b"\r\n\r\n"
    async with stage.gateway() as gateway:
        reader, _ = await dial(gateway, large * 20)
        assert {(await answer(reader))[0] for _ in range(20)} == {200}


async def test_what_is_not_http_is_refused_as_a_problem(stage, dial):
    async with stage.gateway() as gateway:
        for data in (b"\x16\x03\x01 hello", b"CONNECT / HTTP/1.1\r\n\r\n", HALF_SENT + b"?\r\n"):
            assert await refusal((await dial(gateway, data))[0]) == (400, "invalid_request")


async def test_no_connection_waits_for_its_client_for_ever(stage, dial):
    unread_body = b"POST /healthz HTTP/1.1\r\nContent-Length: 9\r\n\r\n1"
    async with stage.gateway(request_wait_s=0.1, keep_alive_s=0.1) as gateway:
        silent, half_sent, idle, second_half_sent, unfinished = [
            (await dial(gateway, data))[0]
            for data in (b"", HALF_SENT, HEALTH, HEALTH + HALF_SENT, unread_body)
        ]
        stream = await gateway.stream(await stage.token(1))

        assert await silent.read() == b""
        assert await refusal(half_sent) == (408, "request_timeout")
        assert ((await answer(idle))[0], await idle.read()) == (200, b"")
        assert (await answer(second_half_sent))[0] == 200
        assert await refusal(second_half_sent) == (408, "request_timeout")
        assert await refusal(unfinished) == (405, "method_not_allowed")
        await (await stream.ping())


async def test_pipelined_requests_cannot_pile_up(stage, dial):
    async with stage.gateway() as gateway:
        reader, _ = await dial(gateway, HEALTH * MAX_PIPELINED)
        assert {(await answer(reader))[0] for _ in range(MAX_PIPELINED)} == {200}
        reader, _ = await dial(gateway, HEALTH * 3 * MAX_PIPELINED)
        assert (await reader.read()).count(b"alive") <= MAX_PIPELINED + 1


async def test_stalled_clients_and_streams_leave_room_for_a_health_check(stage, dial):
    token = await stage.token(1)
    with capture_logs() as logged:
        async with stage.gateway(open_files=10) as gateway:  # 5 connections, of which 4 streams
            streams = [await gateway.stream(token) for _ in range(4)]
            with pytest.raises(InvalidStatus, match="503"):
                await gateway.stream(ticket="any")
            stalled = [(await dial(gateway, HALF_SENT))[0] for _ in range(20)]

            assert (await answer((await dial(gateway, HEALTH))[0]))[0] == 200
            with suppress(ConnectionResetError):
                assert await stalled[0].read() == b""
            assert {(await next_frame(stream))["type"] for stream in streams} == {"heartbeat"}

    assert [each["event"] for each in logged].count("connections_full") == 1


async def test_a_stream_that_is_flooded_with_pings_is_closed(stage):
    empty_ping = b"\x89\x80\0\0\0\0"
    async with stage.gateway() as gateway:
        stream = await gateway.stream(await stage.token(1))
        stream.transport.write(empty_ping * 12_000)
        await stream.wait_closed()

    assert (stream.close_code, stream.close_reason) == (1008, "rate_limited")
