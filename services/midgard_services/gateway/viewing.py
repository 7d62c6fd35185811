"""Views. The projector decides what a viewer may see; the gateway says who the viewer is."""

from http import HTTPStatus
from typing import Final

import msgspec

from midgard_contracts import views
from midgard_contracts.views import View, WorldEntry, WorldList
from midgard_contracts.views.map import SMALL_MAP_RADIUS
from midgard_projections.views.rankings import is_weekly
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import TEXT, Answer, Call, answer_with
from midgard_services.gateway.relay import ask_projector

# The broker and the gateway take about this long to pass on each byte of an answer.
_RELAY_S_PER_BYTE: Final = 5e-9

_decode_view: Final = msgspec.json.Decoder(View).decode


async def list_worlds(gateway: Gateway, call: Call) -> Answer:
    cards = gateway.worlds.cards()
    entries = [WorldEntry(card.name, card.ruleset.name) for card in cards]
    return answer_with(WorldList(entries, await default_world(gateway)))


async def default_world(gateway: Gateway) -> str | None:
    return await gateway.rounds.default_of([card.name for card in gateway.worlds.cards()])


async def show(gateway: Gateway, call: Call) -> Answer:
    throttle = gateway.throttle
    pacer = throttle.large_views if _is_large(call.query) else throttle.views
    client = throttle.client(call.scope, call.identity)
    async with pacer.turn(client):
        answer = await ask_projector(gateway.bus, call.world, call.viewer, call.query)
        pacer.charge(client, answer.work_s + len(answer.body) * _RELAY_S_PER_BYTE)
    return answer


async def show_own(gateway: Gateway, call: Call) -> Answer:
    """A view whose reading makes a player active."""
    answer = await show(gateway, call)
    if answer.status == HTTPStatus.OK and call.caller.role == "player":
        gateway.activity.looked(call, _decode_view(answer.body))
    return answer


async def show_text(gateway: Gateway, call: Call) -> Answer:
    answer = await show(gateway, call)
    if answer.status != HTTPStatus.OK:
        return answer
    return Answer(answer.status, msgspec.json.decode(answer.body, type=str).encode(), TEXT)


def _is_large(query: object) -> bool:
    """Whether the work of a view grows with the world or with its history."""
    if isinstance(query, views.MapQuery):
        return query.at_ms is not None or query.radius > SMALL_MAP_RADIUS
    if isinstance(query, views.LeaderboardQuery):
        is_top = not (query.offset or query.after or query.find)
        return query.at_ms is not None or is_weekly(query.name) or not is_top
    return isinstance(
        query, views.AtlasQuery | views.MapDumpQuery | views.SearchQuery | views.StaffActionsQuery
    )
