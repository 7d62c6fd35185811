"""Authenticates a request from the bus, admits it, and passes it to its world's batcher."""

import asyncio
import secrets
from collections.abc import Callable
from typing import ClassVar, Final

import msgspec
import structlog
from nats.aio.msg import Msg

from midgard_contracts.decoding import Strict, quoted
from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.wire import MAX_BODY_BYTES, Reply, Request
from midgard_services.commands.admission import Admission, command_id
from midgard_services.commands.allowances import Allowances
from midgard_services.commands.order_batcher import OrderBatcher
from midgard_services.infra import metrics
from midgard_services.infra.accounts import Identity, Tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.replies import reply_with
from midgard_services.infra.worlds import WorldCard, Worlds

_MAX_REQUEST_BYTES: Final = MAX_BODY_BYTES + 4_096

_REQUEST: Final = Strict[Request](Request, "invalid_request")
_encode: Final = msgspec.json.Encoder().encode

# Returns the reply, or None if the batcher will send it later on the reply subject.
_Work = Callable[[Admission, WorldCard, Identity, Request, str], Reply | None]

logger = structlog.get_logger()


class RequestHandler:
    """Shared by all the services of a process, so that their orders are batched together."""

    batcher_class: ClassVar[type[OrderBatcher]] = OrderBatcher
    byte_weight: ClassVar[int] = 1

    def __init__(
        self, bus: Bus, tokens: Tokens, worlds: Worlds, tasks: asyncio.TaskGroup, rate_limit: bool
    ) -> None:
        self._bus = bus
        self._tokens = tokens
        self._worlds = worlds
        self._tasks = tasks
        self._allowances = Allowances(self.byte_weight) if rate_limit else None
        self._batchers: dict[str, OrderBatcher] = {}

    @property
    def unanswered(self) -> int:
        return sum(batcher.unanswered for batcher in self._batchers.values())

    async def take_command(self, admission: Admission, message: Msg) -> None:
        if refusal := await self._take(self._submit, admission, message):
            # Label the metric only with a world that exists. Otherwise a sender could create any
            # number of labels.
            card = self._worlds.get(_world_in(message.subject))
            metrics.COMMANDS.labels(card.name if card else "", refusal.code).inc()

    async def take_quote(self, admission: Admission, message: Msg) -> None:
        await self._take(self._quote, admission, message)

    async def _take(self, work: _Work, admission: Admission, message: Msg) -> Problem | None:
        """Handle one request. Return the problem if it was refused."""
        if not message.reply:
            return None
        # An empty request is a heartbeat. The reply names any recent failure to write.
        if not message.data:
            batcher = self._batchers.get(_world_in(message.subject))
            await self._bus.reply(message.reply, batcher.write_failure.encode() if batcher else b"")
            return None
        try:
            request = _request_in(message.data)
            sender = self._tokens.known(request.token) or await self._tokens.identify(request.token)
            reply = work(admission, self._card(message.subject), sender, request, message.reply)
        except ProblemError as error:
            why = error.problem
        except Exception:
            logger.exception("request_failed", service=admission.service.name)
            why = problem("failed", "The request failed. The server's log says why.")
        else:
            if reply:
                await self._send_reply(message.reply, reply)
            return None
        await self._send_reply(message.reply, reply_with(why))
        return why

    def _submit(
        self, admission: Admission, card: WorldCard, sender: Identity, request: Request, reply: str
    ) -> None:
        key, body = request.key or secrets.token_hex(16), bytes(request.body)
        if self._allowances:
            self._allowances.charge_request(card.name, sender, len(body))
        orders = admission.orders(card.ruleset, sender, command_id(card.name, sender, key), body)
        if self._allowances:
            self._allowances.charge_orders(card.name, sender, len(orders), len(body))
        self._batcher(card.name).submit(reply, key, orders, len(body))

    def _quote(
        self, admission: Admission, card: WorldCard, sender: Identity, request: Request, reply: str
    ) -> Reply:
        if self._allowances:
            self._allowances.charge_request(card.name, sender, len(request.body))
        return reply_with(admission.quote(card.ruleset, bytes(request.body)))

    def _card(self, subject: str) -> WorldCard:
        name = _world_in(subject)
        if (card := self._worlds.get(name)) is None:
            raise ProblemError("not_found", f"There is no world {quoted(name)}.")
        return card

    def _batcher(self, world: str) -> OrderBatcher:
        if (batcher := self._batchers.get(world)) is None:
            batcher = self._batchers[world] = self.batcher_class(
                self._bus, world, self._send_reply, self._tasks, self._allowances
            )
            self._tasks.create_task(batcher.run())
        return batcher

    async def _send_reply(self, subject: str, reply: Reply) -> None:
        await self._bus.reply(subject, _encode(reply))


def _request_in(data: bytes) -> Request:
    if len(data) > _MAX_REQUEST_BYTES:
        raise ProblemError("too_large", f"A body may have {MAX_BODY_BYTES} bytes at most.")
    return _REQUEST.decode(data)


def _world_in(subject: str) -> str:
    return subject.split(".", 2)[1]
