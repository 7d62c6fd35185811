"""Whether this process is alive, and whether commands and views work through it."""

import asyncio
from http import HTTPStatus
from typing import Final

import msgspec

from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import Health, WorldQuery
from midgard_contracts.visibility import PUBLIC
from midgard_contracts.wire import (
    Reply,
    ViewRequest,
    commands_subject,
    resolver_subject,
    views_subject,
)
from midgard_services.bus import Bus, BusError
from midgard_services.gateway.exchange import Answer, Call, answer_with
from midgard_services.gateway.parts import Gateway

PROBE_WAIT_S: Final = 2
_RETRY_AFTER_S: Final = 1


async def alive(gateway: Gateway, call: Call) -> Answer:
    return answer_with(Health("alive"))


async def ready(gateway: Gateway, call: Call) -> Answer:
    if missing := await _missing(gateway):
        detail = f"Not ready: waiting for {', '.join(missing)}."
        raise ProblemError("unavailable", detail, _RETRY_AFTER_S)
    return answer_with(Health("ready"))


async def _missing(gateway: Gateway) -> list[str]:
    bus = gateway.bus
    if not bus.connected:
        return ["the broker"]
    probes = {}
    for world in [card.name for card in gateway.worlds.cards()]:
        probes[f"the resolver of {world}"] = _answers(bus, resolver_subject(world))
        probes[f"the projector of {world}"] = _shows(bus, world)
        for service in COMMANDS_OF:
            subject = commands_subject(world, service)
            probes[f"the {service} service of {world}"] = _answers(bus, subject)
    if not probes:
        return ["a world to be created"]
    working = await asyncio.gather(*probes.values())
    return [part for part, works in zip(probes, working, strict=True) if not works]


async def _answers(bus: Bus, subject: str) -> bool:
    return await _probe(bus, subject, b"") is not None


async def _shows(bus: Bus, world: str) -> bool:
    request = msgspec.json.encode(ViewRequest(PUBLIC, WorldQuery()))
    reply = await _probe(bus, views_subject(world), request)
    return reply is not None and msgspec.json.decode(reply, type=Reply).status == HTTPStatus.OK


async def _probe(bus: Bus, subject: str, data: bytes) -> bytes | None:
    try:
        return await bus.request(subject, data, timeout_s=PROBE_WAIT_S)
    except BusError:
        return None
