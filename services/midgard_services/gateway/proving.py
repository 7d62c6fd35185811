"""Checkpoints and proofs. They are the same for everyone, and the projector makes them."""

from http import HTTPStatus

import msgspec

from midgard_contracts.proofs import proofs_subject
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import TEXT, Answer, Call
from midgard_services.gateway.relay import relay


async def show(gateway: Gateway, call: Call) -> Answer:
    answer = await relay(gateway.bus, proofs_subject(call.world), call.query, "projector")
    # An old answer from a cache would look to a witness like a change of history.
    return answer.with_header(b"cache-control", "no-store")


async def show_text(gateway: Gateway, call: Call) -> Answer:
    answer = await show(gateway, call)
    if answer.status != HTTPStatus.OK:
        return answer
    text = msgspec.json.decode(answer.body, type=str)
    return Answer(answer.status, text.encode(), TEXT, answer.headers)
