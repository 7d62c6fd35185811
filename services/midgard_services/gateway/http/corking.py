"""A transport that sends what is written in one turn of the event loop as one write.

uvicorn writes a response's head and body apart. Each write costs a system call and a packet, and
wakes the client.
"""

import asyncio
from typing import Any, Final

# The transport must see a large write at once, as it is what holds a writer back.
MAX_HELD_BYTES: Final = 16 * 1024


class Corked:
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
