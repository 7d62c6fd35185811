"""The command service for holds.

It admits commands like any other command service. Those that act inside a hold then go to that
hold's runner and its own log, and the rest go to the world's order log.
"""

from typing import Final

import msgspec

from midgard_contracts.commands.holds import MAX_STEP_TICKS, LoggedInHold, StepHold
from midgard_contracts.errors import ProblemError
from midgard_contracts.holds.wire import HoldRequest, Obey, holds_subject
from midgard_contracts.records import Order
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import Reply
from midgard_services.commands.handler import RequestHandler
from midgard_services.commands.order_batcher import MAX_UNANSWERED, OrderBatcher, Waiter
from midgard_services.holds.service.host import unavailable
from midgard_services.infra.bus import BusError
from midgard_services.infra.replies import reply_with

_decode_reply: Final = msgspec.json.Decoder(Reply).decode


class _HoldsBatcher(OrderBatcher):
    def submit(self, reply: str, key: str, orders: list[Order], body_size: int) -> None:
        if (hold := _hold_of(orders)) is None:
            return super().submit(reply, key, orders, body_size)
        if orders[0].sitter:
            raise ProblemError("forbidden", "A hold is for its owner to play, not a sitter.")
        if self.unanswered >= MAX_UNANSWERED:
            raise ProblemError("unavailable", unavailable("Too many commands wait.").detail, 1)
        self.unanswered += 1
        waiter = Waiter(reply, key, orders[0].key, self._clock())
        self._tasks.create_task(self._deliver(waiter, Obey(hold, orders)))
        return None

    async def _deliver(self, waiter: Waiter, ask: Obey) -> None:
        sender = ask.orders[0]
        request = HoldRequest(Viewer(sender.player, bool(sender.operator)), ask)
        subject = holds_subject(self._world)
        try:
            reply = _decode_reply(await self._bus.request(subject, msgspec.json.encode(request)))
        except BusError as error:
            reply = reply_with(unavailable(error))
        await self._answer(waiter, reply, self._clock())


class HoldsHandler(RequestHandler):
    batcher_class = _HoldsBatcher
    # No resolver counts the holds' logs, so they have an allowance of their own, a smaller one.
    byte_weight = 4


def _hold_of(orders: list[Order]) -> int | None:
    """The id of the hold that these orders act in, or None if they are for the world's log."""
    commands = [order.command for order in orders]
    holds = {each.hold if isinstance(each, LoggedInHold) else None for each in commands}
    if len(holds) > 1:
        detail = "A list is logged whole, so it is for one hold, and has no `found_hold`."
        raise ProblemError("invalid_command", detail)
    if sum(each.ticks for each in commands if isinstance(each, StepHold)) > MAX_STEP_TICKS:
        raise ProblemError("invalid_command", f"A list may step {MAX_STEP_TICKS} ticks in all.")
    return holds.pop()
