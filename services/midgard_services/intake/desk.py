"""Group commit: logs the orders that have gathered as one message, and hands out the answers."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from typing import Final, NamedTuple

import msgspec
import structlog
from nats.aio.msg import Msg

from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.records import Order
from midgard_contracts.wire import Answers, OrderBatch, Reply
from midgard_services.bus import Bus, BusError, OrderLog
from midgard_services.concurrency import task_group
from midgard_services.logs import traces_commands

ANSWER_WAIT_S: Final = 5.0
MAX_UNANSWERED: Final = 10_000
MAX_BATCH_BYTES: Final = 256 * 1024
RETRY_AFTER_S: Final = 1
# What an order takes beyond its command, and a list's items with it, is less than this.
_ORDER_OVERHEAD_BYTES: Final = 300
_SWEEP_S: Final = 0.25

_PENDING: Final = problem(
    "pending", "It is logged, and not yet resolved. Ask again with the same key.", RETRY_AFTER_S
)

_decode_answers: Final = msgspec.json.Decoder(Answers).decode

logger = structlog.get_logger()


class Asker(NamedTuple):
    """Somebody who waits on the subject `reply` to hear of `orders`, sent under `key`."""

    reply: str
    key: str
    orders: list[Order]
    size: int
    deadline: float


@dataclass
class _Batch:
    askers: dict[int, Asker]
    logged: bool = False


Tell = Callable[[str, Reply], Awaitable[None]]


class Desk:
    """One world's intake in one process. It keeps one message in flight, so orders stay in turn."""

    def __init__(self, bus: Bus, world: str, tell: Tell) -> None:
        self._bus = bus
        self._log = OrderLog(bus, world)
        self._tell = tell
        self._inbox = bus.client.new_inbox()
        self._numbers = count()
        self._gathered: list[Asker] = []
        self._batches: dict[str, _Batch] = {}
        self._has_gathered = asyncio.Event()
        self._has_batches = asyncio.Event()
        self._traces = traces_commands()
        self.unanswered = 0

    def submit(self, reply: str, key: str, orders: list[Order], body_size: int) -> None:
        if self.unanswered >= MAX_UNANSWERED:
            detail = "Too many commands are waiting. Send this again shortly, with the same key."
            raise ProblemError("unavailable", detail, RETRY_AFTER_S)
        size = body_size + _ORDER_OVERHEAD_BYTES * len(orders)
        self._gathered.append(Asker(reply, key, orders, size, time.monotonic() + ANSWER_WAIT_S))
        self.unanswered += 1
        self._has_gathered.set()

    async def run(self) -> None:
        answers = self._bus.subscribe(f"{self._inbox}.*", self._take_answers)
        async with answers, task_group() as tasks:
            tasks.create_task(self._sweep())
            await self._commit()

    async def _commit(self) -> None:
        while True:
            await self._has_gathered.wait()
            askers = self._take_gathered()
            reply = f"{self._inbox}.{next(self._numbers)}"
            batch = self._batches[reply] = _Batch(dict(enumerate(askers)))
            self._has_batches.set()
            try:
                orders = [order for asker in askers for order in asker.orders]
                sequence = await self._log.append(OrderBatch(orders, reply))
            except BusError as error:
                await self._give_up(reply, _unknown(str(error)))
                continue
            batch.logged = True
            for asker in askers if self._traces else ():
                logger.debug("command_logged", command=asker.orders[0].key, sequence=sequence)

    def _take_gathered(self) -> list[Asker]:
        size = taken = 0
        while taken < len(self._gathered) and size < MAX_BATCH_BYTES:
            size += self._gathered[taken].size
            taken += 1
        askers, self._gathered = self._gathered[:taken], self._gathered[taken:]
        if not self._gathered:
            self._has_gathered.clear()
        return askers

    async def _take_answers(self, message: Msg) -> None:
        if batch := self._batches.get(message.subject):
            answers = _decode_answers(message.data)
            for number, reply in enumerate(answers.replies, answers.first):
                if asker := batch.askers.pop(number, None):
                    self.unanswered -= 1
                    await self._tell(asker.reply, Reply(reply.status, reply.body, asker.key))
            if not batch.askers:
                self._batches.pop(message.subject, None)

    async def _sweep(self) -> None:
        while True:
            await self._has_batches.wait()
            await asyncio.sleep(_SWEEP_S)
            now = time.monotonic()
            for reply, batch in list(self._batches.items()):
                if batch.logged and any(asker.deadline <= now for asker in batch.askers.values()):
                    await self._give_up(reply, _PENDING)
            if not self._batches:
                self._has_batches.clear()

    async def _give_up(self, reply: str, why: Problem) -> None:
        if batch := self._batches.pop(reply, None):
            body = msgspec.Raw(msgspec.json.encode(why))
            while batch.askers:
                asker = batch.askers.popitem()[1]
                self.unanswered -= 1
                logger.warning("command_unanswered", command=asker.orders[0].key, code=why.code)
                await self._tell(asker.reply, Reply(why.status, body, asker.key))


def _unknown(cause: str) -> Problem:
    detail = f"{cause} The outcome is unknown. Ask again with the same key."
    return problem("unavailable", detail, RETRY_AFTER_S)
