"""Views. The projector decides what a viewer may see; the gateway says who the viewer is."""

from http import HTTPStatus
from typing import Final

import msgspec

from midgard_contracts.views import View, WorldEntry, WorldList
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import TEXT, Answer, Call, answer_with
from midgard_services.gateway.relay import ask_projector

_decode_view: Final = msgspec.json.Decoder(View).decode


async def list_worlds(gateway: Gateway, call: Call) -> Answer:
    cards = gateway.worlds.cards()
    entries = [WorldEntry(card.name, card.ruleset.name) for card in cards]
    return answer_with(WorldList(entries, await default_world(gateway)))


async def default_world(gateway: Gateway) -> str | None:
    return await gateway.rounds.default_of([card.name for card in gateway.worlds.cards()])


async def show(gateway: Gateway, call: Call) -> Answer:
    return await ask_projector(gateway.bus, call.world, call.viewer, call.query)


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
