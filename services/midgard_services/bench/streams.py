"""Every player has a stream open under the steady load, and sees their own commands on it."""

import asyncio
import time
from contextlib import AsyncExitStack
from http import HTTPStatus
from typing import Final

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from midgard_contracts.views import Ticket
from midgard_services.bench.load import PATIENCE_S, Load
from midgard_services.bench.result import BenchError, Figure, latency
from midgard_services.bench.rig import Rig
from midgard_services.bench.wires import Http, http_wire, nats_wire
from midgard_services.bench.workload import WORLD

MAX_STREAMS: Final = 2_000
_SHARE: Final = 0.08
_AIM_MS: Final = 250


class _Frame(msgspec.Struct, gc=False):
    type: str
    position: int = 0
    detail: str = ""


_decode_frame: Final = msgspec.json.Decoder(_Frame).decode


async def measure_streams(rig: Rig) -> list[Figure]:
    stage = await rig.stage()
    players = list(stage.tokens)[:MAX_STREAMS]
    pushed_at: dict[tuple[int, int], float] = {}
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        http = await enter(http_wire(stage.address))
        load = Load(await enter(nats_wire(stage.url)), stage.tokens)
        sockets = {
            player: await _open(stack, http, stage.address, stage.tokens[player])
            for player in players
        }
        async with asyncio.TaskGroup() as tasks:
            readers = [tasks.create_task(_read(*each, pushed_at)) for each in sockets.items()]
            async with stage.playing(_SHARE) as moves:
                await load.steady(moves, rig.seconds)
            owed = {key: sent for key, sent in load.sent_at.items() if key[0] in sockets}
            deadline = time.monotonic() + PATIENCE_S
            while missing := len(owed.keys() - pushed_at.keys()):
                if time.monotonic() > deadline:
                    raise BenchError(f"{missing:,} commands never came on their sender's stream.")
                await asyncio.sleep(0.1)
            for reader in readers:
                reader.cancel()
    waits_s = [pushed_at[key] - sent for key, sent in owed.items()]
    return [
        Figure("streams_open", len(sockets), "streams open"),
        Figure("streams_frames", len(pushed_at), "records pushed to them"),
        *latency("push", waits_s, "from a command to its frame", _AIM_MS),
        *load.soundness("streams"),
    ]


async def _open(stack: AsyncExitStack, http: Http, address: str, token: str) -> ClientConnection:
    answer = await http.ask("POST", "/stream-tickets", token)
    if answer.status >= HTTPStatus.BAD_REQUEST:
        raise BenchError(f"A stream's ticket was refused: {answer.body.decode()}")
    ticket = msgspec.json.decode(answer.body, type=Ticket).ticket
    url = f"{address.replace('http', 'ws', 1)}/v1/worlds/{WORLD}/stream?ticket={ticket}"
    try:
        socket = await connect(url, proxy=None, compression=None, ping_interval=None, max_size=None)
        stack.callback(socket.transport.abort)
        await socket.recv()  # the heartbeat, which says that it has caught up
    except WebSocketException as error:
        raise BenchError(f"A stream could not be opened: {error}") from None
    return socket


async def _read(
    player: int, socket: ClientConnection, pushed_at: dict[tuple[int, int], float]
) -> None:
    try:
        while (frame := _decode_frame(await socket.recv(decode=False))).type != "error":
            if frame.type == "record":
                pushed_at[player, frame.position] = time.perf_counter()
    except WebSocketException as error:
        raise BenchError(f"A stream broke: {error}") from None
    raise BenchError(f"A stream was closed: {frame.detail}")
