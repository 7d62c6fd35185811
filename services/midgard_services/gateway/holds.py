"""A hold's views, and its stream: one picture, and then each tick's changes."""

import asyncio
import secrets
from contextlib import suppress
from http import HTTPStatus
from typing import Final

import msgspec
from nats.aio.msg import Msg
from starlette.websockets import WebSocket, WebSocketDisconnect

from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.holds.answers import HoldsQuery, HoldStreamQuery
from midgard_contracts.holds.wire import (
    WATCH_LEASE_S,
    Bulletin,
    HoldAsk,
    HoldRequest,
    Leave,
    Watch,
    bulletins_subject,
    holds_subject,
)
from midgard_contracts.views import ErrorFrame
from midgard_contracts.visibility import Viewer
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call
from midgard_services.gateway.relay import relay
from midgard_services.infra.concurrency import task_group

RENEW_S: Final = WATCH_LEASE_S / 3
# A reader that is further behind is sent a new picture. One that takes no frame at all is dropped.
MAX_UNSENT_FRAMES: Final = 64
SEND_WAIT_S: Final = 10.0
# A stream outlasts a restart of the holds service.
PATIENCE_S: Final = 30.0
_RETRY_S: Final = 0.5
# Close codes from 4000 on are the application's. Ours add the HTTP status of the cause.
_CLOSE_BASE: Final = 4_000
# uvicorn raises RuntimeError for a send on a socket that it has closed itself.
_GONE: Final = (WebSocketDisconnect, RuntimeError)

_decode_bulletin: Final = msgspec.json.Decoder(Bulletin).decode
_decode_problem: Final = msgspec.json.Decoder(Problem).decode


async def show(gateway: Gateway, call: Call) -> Answer:
    return await _ask(gateway, call.world, call.viewer, call.query)


async def watch(gateway: Gateway, call: Call, socket: WebSocket) -> None:
    query: HoldStreamQuery = call.query
    digest = await gateway.tickets.redeem(call.world, query.ticket)
    watcher = _Watcher(gateway, call.world, query.id, digest, socket)
    async with gateway.bus.subscribe(bulletins_subject(call.world, query.id), watcher.take):
        first = await watcher.renew(picture=True)  # a problem here refuses the handshake
        with suppress(*_GONE):
            await watcher.serve(first)
    with suppress(ProblemError):
        await watcher.leave()


async def _ask(gateway: Gateway, world: str, viewer: Viewer, ask: HoldsQuery | HoldAsk) -> Answer:
    return await relay(gateway.bus, holds_subject(world), HoldRequest(viewer, ask), "holds")


class _Watcher:
    """Renewing its lease also checks its token, and finds the hold a new host if need be."""

    def __init__(
        self, gateway: Gateway, world: str, hold: int, digest: str, socket: WebSocket
    ) -> None:
        self._gateway = gateway
        self._world = world
        self._hold = hold
        self._digest = digest
        self._socket = socket
        self._name = secrets.token_hex(8)
        self._viewer = Viewer()
        self._now = asyncio.get_running_loop().time
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue(MAX_UNSENT_FRAMES)

    async def take(self, message: Msg) -> None:
        if self._unsent.full():
            self._unsent.get_nowait()
        self._unsent.put_nowait(message.data)

    async def renew(self, picture: bool) -> Bulletin:
        self._viewer = (await self._gateway.tokens.confirm(self._digest)).viewer
        errand = Watch(self._hold, self._name, picture)
        answer = await _ask(self._gateway, self._world, self._viewer, errand)
        if answer.status != HTTPStatus.OK:
            why = _decode_problem(answer.body)
            raise ProblemError(why.code, why.detail, why.retry_after_s)
        return _decode_bulletin(answer.body)

    async def leave(self) -> None:
        await _ask(self._gateway, self._world, self._viewer, Leave(self._hold, self._name))

    async def serve(self, first: Bulletin) -> None:
        """Until the client leaves, the hold ends, or there is a problem."""
        await self._socket.accept()
        async with task_group() as tasks:
            sending = tasks.create_task(self._send_all(first))
            departure = tasks.create_task(self._await_departure())
            await asyncio.wait([sending, departure], return_when=asyncio.FIRST_COMPLETED)
            sending.cancel()
            departure.cancel()

    async def _await_departure(self) -> None:
        while (await self._socket.receive())["type"] != "websocket.disconnect":
            pass

    async def _send_all(self, picture: Bulletin) -> None:
        try:
            while not await self._send_from(picture):
                picture = await self._renew_with_retries(picture=True)
            await self._socket.close(reason="hold_over")
        except ProblemError as error:
            why = error.problem
            with suppress(ProblemError):
                await self._send(msgspec.json.encode(ErrorFrame(why.code, why.detail)))
                await self._socket.close(_CLOSE_BASE + why.status, why.code)

    async def _send_from(self, sent: Bulletin) -> bool:
        """Says whether the hold is over. If it is not, a frame was missed."""
        await self._send(bytes(sent.frame))
        promised = sent.number
        while not sent.over:
            renew_at = self._now() + RENEW_S
            while not sent.over and (bulletin := await self._next_before(renew_at)):
                if bulletin.series != sent.series or bulletin.number <= sent.number:
                    continue
                if bulletin.number > sent.number + 1:
                    return False
                await self._send(bytes((sent := bulletin).frame))
            if not sent.over:
                latest = await self._renew_with_retries(picture=False)
                if latest.series != sent.series or sent.number < promised:
                    return False
                promised = latest.number
        return True

    async def _next_before(self, deadline: float) -> Bulletin | None:
        if self._now() < deadline:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    return _decode_bulletin(await self._unsent.get())
        return None

    async def _renew_with_retries(self, picture: bool) -> Bulletin:
        deadline = self._now() + PATIENCE_S
        while True:
            try:
                return await self.renew(picture)
            except ProblemError as error:
                if error.problem.code != "unavailable" or self._now() > deadline:
                    raise
            await asyncio.sleep(_RETRY_S)

    async def _send(self, frame: bytes) -> None:
        try:
            async with asyncio.timeout(SEND_WAIT_S):
                await self._socket.send_text(frame.decode())
        except TimeoutError:
            detail = "Frames were read too slowly. Connect again for a new picture."
            raise ProblemError("slow_reader", detail) from None
