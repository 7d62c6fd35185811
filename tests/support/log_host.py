"""A real gateway and projector on a real broker, whose operator can swap the log under them."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
import msgspec
from nats.js.errors import NotFoundError

from midgard_contracts.commands.admin import BeginEpoch
from midgard_contracts.proofs import proofs_subject
from midgard_contracts.records import Order
from midgard_services.gateway import GatewaySettings, listen, run_gateway
from midgard_services.infra.bus import NoResponderError, OrderLog, RecordLog, connect
from midgard_services.infra.worlds import WorldCard, post_card
from midgard_services.projector import run_projector
from midgard_services.resolver.replies import reply_to


class LogHost:
    def __init__(self, bus, folder, address, http):
        self.bus, self.folder, self.address, self.http = bus, folder, address, http
        self.projecting = AsyncExitStack()

    async def show(self, game, epoch=None):
        """Replace whatever log was served with this game's. The signing key stays."""
        await self.projecting.aclose()
        log, orders = RecordLog(self.bus, "main"), OrderLog(self.bus, "main")
        for stream in (log.stream, orders.stream):
            with suppress(NotFoundError):
                await self.bus.streams.jetstream.delete_stream(stream)
        await log.create()
        await orders.create(epoch or game.world.epoch)
        self._writer = await log.writer()
        await self.store(game)
        await post_card(self.bus, WorldCard("main", game.world.epoch, game.world.rules))
        await self.start_projector()

    async def store(self, game):
        """Append the game's new records."""
        await self._writer.append(game.lines[self._writer.head.position :])

    async def start_projector(self):
        task = asyncio.create_task(run_projector(self.bus, "main", self.folder))
        self.projecting.push_async_callback(_cancel, task)
        while not task.done():
            with suppress(NoResponderError):
                return await self.bus.request(proofs_subject("main"), b'{"type":"log_key"}')
            await asyncio.sleep(0.01)
        return task.result()

    async def get(self, path, **query):
        return await self.http.get(f"/v1/worlds/main{path}", params=query)

    async def text(self, path, **query):
        return (await self.get(path, **query)).raise_for_status().text


@asynccontextmanager
async def hosting(nats_url, folder):
    listener, stop = listen("127.0.0.1", 0), asyncio.Event()
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with (
        connect(nats_url, "test") as bus,
        httpx.AsyncClient(base_url=address, trust_env=False, verify=False, timeout=60) as http,
    ):
        settings = GatewaySettings(rate_limit=False)
        gateway = asyncio.create_task(run_gateway(bus, listener, settings, stop))
        host = LogHost(bus, folder, address, http)
        try:
            yield host
        finally:
            await host.projecting.aclose()
            stop.set()
            await gateway


def receipt_of(record):
    """What the sender of a record's order was answered, as plain data."""
    return msgspec.json.decode(reply_to([record.order], [record]).body)


def declare_restore(game, dropped):
    command = BeginEpoch(game.world.epoch + 1, dropped, reason="a bad disk")
    game.keep(game.engine.submit(Order(command, operator="Saga"), game.wall_us))
    game.admin("resume_world")


async def _cancel(task):
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
