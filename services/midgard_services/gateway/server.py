"""Wires the gateway together, and serves it with uvicorn inside the caller's event loop."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from midgard_services.gateway.app import build_app
from midgard_services.gateway.context import open_gateway
from midgard_services.gateway.hosting.chores import do_chores
from midgard_services.gateway.http.connections import Connections
from midgard_services.gateway.http.requests import HttpProtocol
from midgard_services.gateway.http.sockets import MAX_MESSAGE_BYTES, SocketProtocol
from midgard_services.gateway.listening import BACKLOG
from midgard_services.gateway.settings import GatewaySettings
from midgard_services.infra.bus import Bus
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.open_files import raise_open_files_limit


async def run_gateway(
    bus: Bus, listener: socket.socket, settings: GatewaySettings, stop: asyncio.Event
) -> None:
    """Serve until `stop`. Then close the listener and the streams, and finish what is under way."""
    async with open_gateway(bus, settings) as gateway, task_group() as tasks:
        chores = tasks.create_task(do_chores(gateway))
        await _serve(build_app(gateway), listener, settings, stop)
        chores.cancel()


async def _serve(
    app: ASGIApp, listener: socket.socket, settings: GatewaySettings, stop: asyncio.Event
) -> None:
    connections = Connections(settings, settings.open_files or raise_open_files_limit())
    async with task_group() as tasks:
        sweeping = tasks.create_task(connections.sweep())
        await _Server(_config(app, settings, connections), stop).serve([listener])
        sweeping.cancel()


class _Server(uvicorn.Server):
    """Stops on an event, and leaves signals to the process's owner."""

    def __init__(self, config: uvicorn.Config, stop: asyncio.Event) -> None:
        super().__init__(config)
        self._stop = stop

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._stop.is_set()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def _config(app: ASGIApp, settings: GatewaySettings, connections: Connections) -> uvicorn.Config:
    if settings.cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=("GET", "POST", "PUT", "DELETE"),
            allow_headers=("Authorization", "Idempotency-Key"),
            expose_headers=("Idempotency-Key", "Retry-After"),
        )
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        http=cast(Any, partial(HttpProtocol, connections)),
        ws=cast(Any, partial(SocketProtocol, connections)),
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        log_config=None,
        log_level="warning",  # below this, uvicorn logs each stream's URL with its ticket
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=list(settings.trusted_proxies),
        backlog=BACKLOG,
        timeout_graceful_shutdown=settings.drain_s,
    )
