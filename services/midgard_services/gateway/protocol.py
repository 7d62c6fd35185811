"""uvicorn's HTTP/1.1 and WebSocket, with what is written in one turn of the loop sent as one.

uvicorn writes a response's head and body apart, and every frame too. Each costs a system call and
a packet, and wakes the client.
"""

import asyncio
from typing import Any, Final, cast

from starlette.websockets import WebSocket
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode

# The transport must see a large write at once, as it is what holds a writer back.
MAX_HELD_BYTES: Final = 16 * 1024
_FRAMED: Final = "midgard.framed"


def framed(text: bytes) -> bytes:
    """A text message as it goes on the wire. With no compression, that is the same for all."""
    return Frame(Opcode.TEXT, text).serialize(mask=False)


async def send_framed(socket: WebSocket, frames: bytes) -> None:
    await socket.send({"type": "websocket.send", _FRAMED: frames})


class SocketProtocol(WebSocketsSansIOProtocol):
    """Also takes messages that are framed already, any number of them at once."""

    async def send(self, message: Any) -> None:
        if _FRAMED not in message:
            await super().send(message)
            return
        await self.writable.wait()
        if self.disconnected or self.close_sent:
            raise ClientDisconnected
        self.transport.write(message[_FRAMED])


class HttpProtocol(HttpToolsProtocol):
    """A WebSocket inherits its transport."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _Corked(transport))


class _Corked:
    def __init__(self, transport: asyncio.Transport) -> None:
        self.is_closing = transport.is_closing
        self._transport = transport
        self._soon = asyncio.get_running_loop().call_soon
        self._held = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._held:
            self._soon(self._flush)
        self._held += data
        if len(self._held) > MAX_HELD_BYTES:
            self._flush()

    def write_eof(self) -> None:
        self._flush()
        self._transport.write_eof()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        held, self._held = self._held, b""
        if held and not self.is_closing():
            self._transport.write(held)
