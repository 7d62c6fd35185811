"""Asks a service over the bus, and turns its reply into an HTTP answer."""

from http import HTTPStatus
from typing import Final, TypeVar

import msgspec

from midgard_contracts.alliance_views import AnyAllianceQuery
from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.views import AnyQuery
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import Reply, ViewRequest, views_subject
from midgard_services.gateway.exchange import Answer, refuse
from midgard_services.infra.bus import Bus, BusError, NoResponderError

T = TypeVar("T")

_RETRY_AFTER_S: Final = 1

_decode_reply: Final = msgspec.json.Decoder(Reply).decode
_decode_problem: Final = msgspec.json.Decoder(Problem).decode


async def relay(bus: Bus, subject: str, request: object, service: str, advice: str = "") -> Answer:
    """`advice` is what a client should know if the service stays silent."""
    try:
        reply = _decode_reply(await bus.request(subject, msgspec.json.encode(request)))
    except BusError as error:
        fault = "is not running" if isinstance(error, NoResponderError) else "did not answer"
        detail = f"The {service} service {fault}. {advice or 'Ask again shortly.'}"
        raise ProblemError("unavailable", detail, _RETRY_AFTER_S) from error
    if reply.status == HTTPStatus.OK:
        answer = Answer(reply.status, bytes(reply.body))
    else:
        answer = refuse(_decode_problem(reply.body))
    answer.work_s = reply.work_us / 1e6
    return answer


async def ask_projector(
    bus: Bus, world: str, viewer: Viewer, query: AnyQuery | AnyAllianceQuery
) -> Answer:
    return await relay(bus, views_subject(world), ViewRequest(viewer, query), "projector")


async def read_view(
    bus: Bus, world: str, viewer: Viewer, query: AnyQuery | AnyAllianceQuery, shape: type[T]
) -> T:
    """A view for the gateway's own use. Raises `ProblemError` if the projector refuses it."""
    return decoded(await ask_projector(bus, world, viewer, query), shape)


def decoded(answer: Answer, shape: type[T]) -> T:
    if answer.status != HTTPStatus.OK:
        why = _decode_problem(answer.body)
        raise ProblemError(why.code, why.detail, why.retry_after_s)
    return msgspec.json.decode(answer.body, type=shape)
