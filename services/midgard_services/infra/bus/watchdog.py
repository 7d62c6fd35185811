"""Frees a NATS client that is stuck on a host that has gone silent.

nats-py notices such a host by its pings. But it then waits for the old connection to close before
it tries another server, and a connection closes only when its last bytes are sent. With a full send
buffer that takes until TCP gives up, which is many minutes. With TLS it takes at least 30 s.

The client does not expose its socket, so the watchdog finds it among this process's own.
"""

import asyncio
import os
import socket
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final
from urllib.parse import ParseResult

import psutil
import structlog
from nats.aio.client import Client

CHECK_S: Final = 0.25
_DISCARD_UNSENT: Final = struct.pack("ii", 1, 0)

Address = tuple[str, int]
logger = structlog.get_logger()


class Watchdog:
    """Watches one client, which must have `note_closed` as its `disconnected_cb`."""

    def __init__(self) -> None:
        self._closed = False

    async def note_closed(self) -> None:
        self._closed = True

    @asynccontextmanager
    async def watching(self, client: Client) -> AsyncIterator[None]:
        task = asyncio.create_task(self._watch(client))
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _watch(self, client: Client) -> None:
        url, addresses, was_closing = None, set[Address](), False
        while True:
            if client.is_connected:
                self._closed = False
                # Look the name up now, because it may be gone when the host is.
                if client.connected_url and client.connected_url != url:
                    with suppress(OSError):
                        wanted = client.connected_url
                        url, addresses = wanted, await _addresses_of(wanted)
            is_closing = not (client.is_connected or self._closed)
            if is_closing and was_closing:
                _abort_connections(addresses)
            was_closing = is_closing
            await asyncio.sleep(CHECK_S)


async def _addresses_of(url: ParseResult) -> set[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(url.hostname, url.port)
    return {(str(address[0]), int(address[1])) for *_, address in found}


def _abort_connections(addresses: set[Address]) -> None:
    for connection in psutil.Process().net_connections("tcp"):
        if connection.raddr in addresses:
            logger.warning("broker_silent", address=connection.raddr[0])
            with suppress(OSError), socket.socket(fileno=os.dup(connection.fd)) as stuck:
                stuck.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _DISCARD_UNSENT)
                stuck.shutdown(socket.SHUT_RDWR)
