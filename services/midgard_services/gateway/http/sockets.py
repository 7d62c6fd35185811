"""uvicorn's WebSocket, which here also sends frames that were made once for many streams."""

import asyncio
from typing import Any, Final

from starlette.websockets import WebSocket
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode

from midgard_services.gateway.http.connections import Connections
from midgard_services.infra.limits import RateLimiter

# All that a client has to say on a stream is `subscribe`.
MAX_MESSAGE_BYTES: Final = 4_096
# These count pings too, which are answered before the application sees them.
CLIENT_BYTES_PER_SECOND: Final = 2_048
CLIENT_BYTES_AT_ONCE: Final = 64 * 1024

_FRAMED: Final = "midgard.framed"


def framed(text: bytes) -> bytes:
    """A text message as it goes on the wire. With no compression, that is the same for all."""
    return Frame(Opcode.TEXT, text).serialize(mask=False)


async def send_framed(socket: WebSocket, frames: bytes) -> None:
    await socket.send({"type": "websocket.send", _FRAMED: frames})


class SocketProtocol(WebSocketsSansIOProtocol):
    def __init__(self, connections: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._streams = connections.streams
        self._received = RateLimiter(CLIENT_BYTES_PER_SECOND, CLIENT_BYTES_AT_ONCE)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._streams.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._streams.discard(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self._received.wait_s(None, len(data)):
            super().data_received(data)
            return
        self.conn.fail(CloseCode.POLICY_VIOLATION, "rate_limited")
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_sent = True
        self.transport.close()

    async def send(self, message: Any) -> None:
        if _FRAMED not in message:
            await super().send(message)
            return
        await self.writable.wait()
        if self.disconnected or self.close_sent:
            raise ClientDisconnected
        self.transport.write(message[_FRAMED])
