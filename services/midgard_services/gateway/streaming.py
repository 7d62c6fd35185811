"""One stream, from its ticket to its close."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, Final

import msgspec
import structlog
from starlette.websockets import WebSocket, WebSocketDisconnect

from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.views import ErrorFrame, StreamQuery
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Call
from midgard_services.gateway.http.sockets import send_framed
from midgard_services.gateway.stream.frames import parse_cursor
from midgard_services.gateway.stream.hub import Hub
from midgard_services.gateway.stream.hubs import TOKEN_ENDED, log_away
from midgard_services.gateway.stream.reader import Reader
from midgard_services.gateway.stream.subscription import (
    subscription_in_message,
    subscription_in_query,
)

FAREWELL_WAIT_S: Final = 10
# A client's next message is read only after this pause, so a flood of them waits in its own socket.
MESSAGE_GAP_S: Final = 0.05
# Close codes from 4000 on are the application's. Ours add the HTTP status of the cause.
_CLOSE_BASE: Final = 4_000
# uvicorn raises RuntimeError for a send on a socket that it has closed itself.
_GONE: Final = (WebSocketDisconnect, RuntimeError)

logger = structlog.get_logger()


async def stream(gateway: Gateway, call: Call, socket: WebSocket) -> None:
    query: StreamQuery = call.query
    subscription = subscription_in_query(query)
    digest = await gateway.tickets.redeem(call.world, query.ticket)
    identity = await gateway.tokens.confirm(digest)
    cursor = parse_cursor(query.after) if query.after else None
    hubs = gateway.hubs
    said, head = await hubs.last_said(call.world), await hubs.head(call.world)
    with suppress(*_GONE), hubs.admit(call.world, identity, cursor, head, said) as (hub, reader):
        reader.subscription = subscription
        client = gateway.throttle.client(call.scope, identity)
        missed = hub.missed(reader, hub.position, gateway.throttle.catch_ups, client)
        await gateway.tokens.confirm(digest)  # a revocation just before admission found no reader
        await socket.accept()
        if not reader.ended.done():
            await _serve(socket, hub, reader, missed)
        if reader.ended.done():
            await _say_farewell(socket, reader.ended.result())


async def _serve(
    socket: WebSocket, hub: Hub, reader: Reader, missed: AsyncGenerator[bytes]
) -> None:
    """Until the client leaves, the reader is ended or its token expires."""
    expires_s = reader.identity.expires_s
    tasks = [
        asyncio.create_task(_send_frames(socket, reader, missed)),
        asyncio.create_task(_listen(socket, hub, reader)),
    ]
    endings: list[asyncio.Future[Any]] = [*tasks, reader.ended]
    try:
        done, _ = await asyncio.wait(
            endings,
            timeout=None if expires_s is None else expires_s - time.time(),
            return_when=asyncio.FIRST_COMPLETED,
        )
        if not done:
            reader.end(TOKEN_ENDED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _send_frames(socket: WebSocket, reader: Reader, missed: AsyncGenerator[bytes]) -> None:
    try:
        async with aclosing(missed):
            async for frame in missed:
                await send_framed(socket, frame)
        while True:
            await send_framed(socket, await reader.next_frames())
    except _GONE:
        return
    except ProblemError as error:
        reader.end(error.problem)
    except Exception:
        logger.exception("stream_failed")
        reader.end(log_away())


async def _listen(socket: WebSocket, hub: Hub, reader: Reader) -> None:
    """Until the client leaves, or asks for a subscription that cannot be."""
    try:
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            if subscription := subscription_in_message(message.get("text") or ""):
                hub.resubscribe(reader, subscription)
            await asyncio.sleep(MESSAGE_GAP_S)
    except ProblemError as error:
        reader.end(error.problem)


async def _say_farewell(socket: WebSocket, why: Problem) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(FAREWELL_WAIT_S):
            await socket.send_text(msgspec.json.encode(ErrorFrame(why.code, why.detail)).decode())
            await socket.close(_CLOSE_BASE + why.status, why.code)
