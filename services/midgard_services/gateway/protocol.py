"""uvicorn's HTTP/1.1, with a response's head and body sent as one.

uvicorn writes them apart, which costs two system calls and two packets, and wakes a client twice.
"""

import asyncio
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class HttpProtocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._pairing = _Pairing(transport)
        self.transport = cast(asyncio.Transport, self._pairing)

    def handle_websocket_upgrade(self) -> None:
        self._pairing.flush()
        self.transport = self._pairing.transport
        super().handle_websocket_upgrade()


class _Pairing:
    """A transport that holds a write back until the next, or until the event loop turns."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.is_closing = transport.is_closing
        self._soon = asyncio.get_running_loop().call_soon
        self._held: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.transport, name)

    def write(self, data: bytes) -> None:
        held = self._held
        if held is None:
            self._held = data
            self._soon(self.flush)
        else:
            self._held = None
            self.transport.write(held + data)

    def flush(self) -> None:
        held, self._held = self._held, None
        if held and not self.is_closing():
            self.transport.write(held)

    def close(self) -> None:
        self.flush()
        self.transport.close()
