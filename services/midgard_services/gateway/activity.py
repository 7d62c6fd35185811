"""Counts a player who looks at their villages as active, with at most one order a game hour."""

import asyncio
from collections import OrderedDict
from http import HTTPStatus
from typing import Final

import msgspec
import structlog

from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.errors import ProblemError
from midgard_contracts.values import HOUR_MS
from midgard_contracts.views import PlayerQuery, PlayerView, View
from midgard_contracts.wire import Request, commands_subject
from midgard_services.gateway.exchange import Call
from midgard_services.gateway.relay import ask_projector, relay
from midgard_services.infra.bus import Bus

MAX_REMEMBERED: Final = 100_000
MAX_UNDER_WAY: Final = 1_000

_Who = tuple[str, int, int]  # world, epoch, player

logger = structlog.get_logger()


class Activity:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._active_ms: OrderedDict[_Who, int] = OrderedDict()
        self._under_way: set[asyncio.Task[None]] = set()

    def looked(self, call: Call, view: View) -> None:
        who = (call.world, view.epoch, call.caller.player)
        known_ms = self._active_ms.get(who)
        if known_ms is not None and view.as_of_ms - known_ms <= HOUR_MS:
            return
        if len(self._under_way) < MAX_UNDER_WAY:
            self._remember(who, view.as_of_ms)
            task = asyncio.create_task(self._note_if_idle(call, who))
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)

    async def aclose(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)

    async def _note_if_idle(self, call: Call, who: _Who) -> None:
        try:
            answer = await ask_projector(self._bus, call.world, call.viewer, PlayerQuery())
            if answer.status == HTTPStatus.OK:
                me = msgspec.json.decode(answer.body, type=PlayerView)
                if me.as_of_ms - me.active_ms <= HOUR_MS:
                    self._remember(who, me.active_ms)
                    return
                if await self._note(call) in (HTTPStatus.OK, HTTPStatus.CONFLICT):
                    return
        except ProblemError as error:
            logger.debug("activity_not_noted", world=call.world, cause=error.problem.detail)
        self._active_ms.pop(who, None)  # so that the next look tries again

    async def _note(self, call: Call) -> int:
        request = Request(call.token, msgspec.Raw(msgspec.json.encode(NoteActivity())))
        subject = commands_subject(call.world, "villages")
        return (await relay(self._bus, subject, request, "villages")).status

    def _remember(self, who: _Who, active_ms: int) -> None:
        self._active_ms[who] = active_ms
        if len(self._active_ms) > MAX_REMEMBERED:
            self._active_ms.popitem(last=False)
