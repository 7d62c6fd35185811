"""A real gateway on a real broker with no other service, and a record log that the test writes."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

import httpx
from websockets.asyncio.client import connect as connect_socket
from websockets.exceptions import ConnectionClosed

from midgard_services.gateway import GatewaySettings, listen, run_gateway
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import RecordLog, connect
from midgard_services.infra.worlds import WorldCard, post_card
from tests.support.scripted_log import RULES, ScriptedLog

W = "/v1/worlds/main"


class LoneGateway:
    def __init__(self, listener, http, stop, running):
        self.listener, self.http, self.stop, self.running = listener, http, stop, running
        self.port = listener.getsockname()[1]

    async def ticket(self, token):
        response = await self.http.post(f"{W}/stream-tickets", headers=bearer(token))
        return response.raise_for_status().json()["ticket"]

    async def stream(self, token=None, after="", ticket=None, query="", **options):
        ticket = await self.ticket(token) if token else ticket
        url = f"ws://127.0.0.1:{self.port}{W}/stream?ticket={ticket}&after={after}&{query}"
        return await connect_socket(url, proxy=None, **options)


class Setup:
    def __init__(self, bus, tokens, writer):
        self.bus, self.tokens, self.writer = bus, tokens, writer
        self.log = ScriptedLog()

    async def store(self):
        """Append what the test has added to the log."""
        await self.writer.append(self.log.lines[self.writer.head.position :])

    async def token(self, player, **options):
        return (await self.tokens.issue(player, f"Player {player}", **options))[0]

    @asynccontextmanager
    async def gateway(self, **settings):
        listener, stop = listen("127.0.0.1", 0), asyncio.Event()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        running = asyncio.create_task(
            run_gateway(self.bus, listener, GatewaySettings(**settings), stop)
        )
        try:
            async with httpx.AsyncClient(base_url=url, trust_env=False, verify=False) as http:
                yield LoneGateway(listener, http, stop, running)
        finally:
            stop.set()
            await running


@asynccontextmanager
async def staged(nats_url):
    async with connect(nats_url, "test") as bus, open_tokens(bus) as tokens:
        log = RecordLog(bus, "main")
        await log.create()
        await post_card(bus, WorldCard("main", 1, RULES))
        stage = Setup(bus, tokens, await log.writer())
        await stage.store()
        yield stage


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def next_frame(socket):
    return json.loads(await asyncio.wait_for(socket.recv(), 20))


async def records_until(socket, position):
    records = []
    while True:
        frame = await next_frame(socket)
        if frame["type"] == "record":
            records.append(frame)
        if frame["position"] >= position:
            return records


async def until_closed(socket):
    frames = []
    with suppress(ConnectionClosed):
        while True:
            frames.append(await next_frame(socket))
    return frames


async def ending(socket):
    last = (await until_closed(socket))[-1]
    assert (last["type"], last["code"]) == ("error", socket.close_reason)
    return socket.close_code, socket.close_reason
