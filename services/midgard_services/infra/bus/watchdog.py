"""Moves a NATS client off a server that is of no more use to it.

A node that is cut off from the rest of its cluster still answers pings, but can store nothing.
The watchdog notices that by asking it for a stored message.

nats-py notices a silent host itself. But it then waits for the old connection to close before it
tries another server, and a connection closes only when its last bytes are sent. With a full send
buffer that takes until TCP gives up, which is many minutes. With TLS it takes at least 30 s. The
client does not expose its socket, so the watchdog finds it among this process's own and aborts it.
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

from midgard_services.infra.bus.errors import NO_LEADER, BusError, NoAnswerError, bus_errors

CHECK_S: Final = 0.25
PROBE_S: Final = 2.0
# Longer than an election, during which no node answers.
CUT_OFF_AFTER_S: Final = 12.0
# Only a stream's leader answers a request for a message, even for one that does not exist.
_PROBE: Final = ("$JS.API.STREAM.MSG.GET.KV_midgard-worlds", b'{"seq":1000000000000}')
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
        watches = (self._leave_silent_hosts(client), _leave_cut_off_nodes(client))
        tasks = [asyncio.create_task(watch) for watch in watches]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _leave_silent_hosts(self, client: Client) -> None:
        url, addresses, was_closing = None, set[Address](), False
        while True:
            if client.is_connected:
                # A client that was still connecting also looked as if it were closing.
                self._closed = was_closing = False
                # Look the name up now, because it may be gone when the host is.
                if client.connected_url and client.connected_url != url:
                    with suppress(OSError):
                        wanted = client.connected_url
                        url, addresses = wanted, await _addresses_of(wanted)
            is_closing = not (client.is_connected or self._closed)
            if is_closing and was_closing and addresses:
                _abort_connections(addresses)
                self._closed = True  # Once is enough, and more would hit the new connection.
            was_closing = is_closing
            await asyncio.sleep(CHECK_S)


async def _leave_cut_off_nodes(client: Client) -> None:
    clock = asyncio.get_running_loop().time
    served_at = clock()
    while True:
        await asyncio.sleep(PROBE_S)
        if len(client.servers) < 2 or not client.is_connected or await _is_served(client):
            served_at = clock()
        elif clock() - served_at > CUT_OFF_AFTER_S:
            logger.warning("broker_cut_off")
            await client.force_reconnect()


async def _is_served(client: Client) -> bool:
    """Any answer will do, even that there is no such stream, unless it says that nobody leads."""
    try:
        with bus_errors("probe the cluster"):
            answer = await client.request(*_PROBE, PROBE_S)
    except BusError as error:
        return not isinstance(error, NoAnswerError)
    return b'"err_code":%d' % NO_LEADER not in answer.data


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
