"""Every player has a stream open under the steady load, and sees their own commands on it."""

import asyncio
import time
from contextlib import AsyncExitStack
from http import HTTPStatus
from typing import Final

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException
from websockets.frames import Frame, Opcode

from midgard_contracts.views import Ticket
from midgard_services.lab.bench.load import PATIENCE_S, Load
from midgard_services.lab.bench.result import BenchError, Figure, latency
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.wires import Http, http_wire, nats_wire
from midgard_services.lab.bench.workload import WORLD

MAX_STREAMS: Final = 2_000
_SHARE: Final = 0.08
_AIM_MS: Final = 250
# RFC 6455: a whole frame's first byte, and the second bytes that a longer length follows.
_TEXT: Final = 0x81
_PING: Final = 0x89
_LENGTH_BYTES: Final = {126: 2, 127: 8}


class _Frame(msgspec.Struct, gc=False):
    type: str
    position: int = 0
    detail: str = ""


_decode_frame: Final = msgspec.json.Decoder(_Frame).decode


class _Stream(asyncio.Protocol):
    """Takes over an open WebSocket. A general client would use more CPU than the gateway does."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self.pushed_at: dict[int, float] = {}
        self.fault = ""
        self._transport = transport
        self._unread = b""

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        while start + 2 <= len(data):
            size, body = data[start + 1], start + 2
            if width := _LENGTH_BYTES.get(size):
                size, body = int.from_bytes(data[body : body + width]), body + width
            if body + size > len(data):
                break
            self._take(data[start], data[body : body + size])
            start = body + size
        self._unread = data[start:]

    def connection_lost(self, exc: Exception | None) -> None:
        self.fault = self.fault or "its connection was lost."

    def _take(self, kind: int, payload: bytes) -> None:
        if kind == _TEXT:
            frame = _decode_frame(payload)
            if frame.type == "record":
                self.pushed_at[frame.position] = time.perf_counter()
            elif frame.type == "error":
                self.fault = frame.detail
        elif kind == _PING:
            self._transport.write(Frame(Opcode.PONG, payload).serialize(mask=True))


async def measure_streams(rig: Rig) -> list[Figure]:
    server = await rig.server()
    players = list(server.tokens)[:MAX_STREAMS]
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        http = await enter(http_wire(server.address))
        load = Load(await enter(nats_wire(server.url)), server.tokens)
        streams = {
            player: await _open(stack, http, server.address, server.tokens[player])
            for player in players
        }
        # A change of speed goes to every stream, and is no part of play.
        async with server.playing(_SHARE, rig.per_s, steer_s=rig.seconds) as moves:
            await load.steady(moves, rig.seconds, rig.per_s)
        owed = {key: sent for key, sent in load.sent_at.items() if key[0] in streams}
        deadline = time.monotonic() + PATIENCE_S
        while missing := sum(at not in streams[player].pushed_at for player, at in owed):
            if fault := next((each.fault for each in streams.values() if each.fault), None):
                raise BenchError(f"A stream was closed: {fault}")
            if time.monotonic() > deadline:
                raise BenchError(f"{missing:,} commands never came on their sender's stream.")
            await asyncio.sleep(0.1)
    waits_s = [streams[player].pushed_at[at] - sent for (player, at), sent in owed.items()]
    frames = sum(len(each.pushed_at) for each in streams.values())
    return [
        Figure("streams_open", len(streams), "streams open"),
        Figure("streams_frames", frames, "records pushed to them"),
        *latency("push", waits_s, "from a command to its frame", _AIM_MS),
        *load.soundness("streams"),
    ]


async def _open(stack: AsyncExitStack, http: Http, address: str, token: str) -> _Stream:
    answer = await http.ask("POST", "/stream-tickets", token)
    if answer.status >= HTTPStatus.BAD_REQUEST:
        raise BenchError(f"A stream's ticket was refused: {answer.body.decode()}")
    ticket = msgspec.json.decode(answer.body, type=Ticket).ticket
    url = f"{address.replace('http', 'ws', 1)}/v1/worlds/{WORLD}/stream?ticket={ticket}"
    try:
        socket = await connect(url, proxy=None, compression=None, ping_interval=None)
        stack.callback(socket.transport.abort)
        await socket.recv()  # the heartbeat, which says that it has caught up
    except WebSocketException as error:
        raise BenchError(f"A stream could not be opened: {error}") from None
    socket.transport.set_protocol(stream := _Stream(socket.transport))
    return stream
