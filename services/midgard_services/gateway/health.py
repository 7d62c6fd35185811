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
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with
from midgard_services.infra.bus import Bus, BusError
from midgard_services.infra.bus.heartbeat import HEARTBEAT_WAIT_S, trouble_at

_RETRY_AFTER_S: Final = 1


async def alive(gateway: Gateway, call: Call) -> Answer:
    return answer_with(Health("alive"))


async def ready(gateway: Gateway, call: Call) -> Answer:
    """One world's failure must not make a load balancer drop the gateways of all the others."""
    worlds = [card.name for card in gateway.worlds.cards() if call.query.world in (None, card.name)]
    if not gateway.bus.connected:
        missing = ["the broker"]
    elif not worlds:
        missing = ["the world to be created"]
    else:
        lacks = await asyncio.gather(*(_missing(gateway.bus, world) for world in worlds))
        missing = [service for lack in lacks for service in lack]
        if not all(lacks):
            return answer_with(Health("ready", tuple(missing)))
    detail = f"Not ready: waiting for {', '.join(missing)}."
    raise ProblemError("unavailable", detail, _RETRY_AFTER_S)


async def _missing(bus: Bus, world: str) -> list[str]:
    probes = {
        "the resolver": trouble_at(bus, resolver_subject(world)),
        "the projector": _trouble_with_views(bus, world),
    }
    for service in COMMANDS_OF:
        probes[f"the {service} service"] = trouble_at(bus, commands_subject(world, service))
    troubles = await asyncio.gather(*probes.values())
    return [
        f"{service} of {world} ({trouble.rstrip('.')})" if trouble else f"{service} of {world}"
        for service, trouble in zip(probes, troubles, strict=True)
        if trouble != ""
    ]


async def _trouble_with_views(bus: Bus, world: str) -> str | None:
    request = msgspec.json.encode(ViewRequest(PUBLIC, WorldQuery()))
    try:
        reply = await bus.request(views_subject(world), request, HEARTBEAT_WAIT_S)
    except BusError:
        return None
    return "" if msgspec.json.decode(reply, type=Reply).status == HTTPStatus.OK else "it fails"
