"""Group commit: logs the orders that have gathered as one message, and hands out the answers."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from typing import Final

import msgspec
import structlog
from nats.aio.msg import Msg
from prometheus_client import Counter

from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.records import Order
from midgard_contracts.wire import Answers, OrderBatch, Reply
from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, BusError, OrderLog
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.logging import traces_commands

ANSWER_WAIT_S: Final = 5.0
MAX_UNANSWERED: Final = 10_000
MAX_GATHERED_BYTES: Final = 8 * 1024 * 1024
MAX_BATCH_BYTES: Final = 256 * 1024
RETRY_AFTER_S: Final = 1
# Every process pays for each message, so while commands come together, the messages are spaced.
BUSY_GAP_S: Final = 0.005
# What an order takes beyond its command, and a list's items with it, is less than this.
_ORDER_OVERHEAD_BYTES: Final = 300
_SWEEP_S: Final = 0.25
# After a write has failed, the desk says so for this long, unless another goes through.
_TROUBLE_S: Final = 5.0
_OUTCOMES: Final = {200: "done", 409: "refused", 422: "key_reused", 500: "failed"}

_PENDING: Final = problem(
    "pending", "It is logged, and not yet resolved. Ask again with the same key.", RETRY_AFTER_S
)

_BUSY: Final = problem(
    "unavailable",
    "Too many commands are waiting. Send this again shortly, with the same key.",
    RETRY_AFTER_S,
)

_decode_answers: Final = msgspec.json.Decoder(Answers).decode
_decode_problem: Final = msgspec.json.Decoder(Problem).decode

logger = structlog.get_logger()


class Waiter(msgspec.Struct, frozen=True, gc=False):
    """Somebody who waits on the subject `reply` to hear of a `command`, sent under `key`."""

    reply: str
    key: str
    command: str
    since: float


class _Gathered(msgspec.Struct, frozen=True, gc=False):
    waiter: Waiter
    orders: list[Order]
    size: int


@dataclass
class _Batch:
    waiters: dict[int, Waiter]
    logged: bool = False


Tell = Callable[[str, Reply], Awaitable[None]]


class OrderBatcher:
    """One world's intake in one process. It keeps one message in flight, so orders stay in turn."""

    def __init__(self, bus: Bus, world: str, tell: Tell, tasks: asyncio.TaskGroup) -> None:
        self._bus = bus
        self._log = OrderLog(bus, world)
        self._tell = tell
        self._tasks = tasks
        self._inbox = bus.client.new_inbox()
        self._numbers = count()
        self._world = world
        self._clock = asyncio.get_running_loop().time
        self._gathered: list[_Gathered] = []
        self._gathered_bytes = 0
        self._batches: dict[str, _Batch] = {}
        self._has_gathered = asyncio.Event()
        self._has_batches = asyncio.Event()
        self._traces = traces_commands()
        self._trouble = ("", 0.0)
        self._latency = metrics.COMMAND_SECONDS.labels(world)
        self._answered = {
            status: metrics.COMMANDS.labels(world, outcome) for status, outcome in _OUTCOMES.items()
        }
        self.unanswered = 0

    @property
    def trouble(self) -> str:
        """Why orders could not be logged just now, if they could not."""
        cause, until = self._trouble
        return cause if self._clock() < until else ""

    def submit(self, reply: str, key: str, orders: list[Order], body_size: int) -> None:
        if self.unanswered >= MAX_UNANSWERED or self._gathered_bytes >= MAX_GATHERED_BYTES:
            raise ProblemError(_BUSY.code, _BUSY.detail, RETRY_AFTER_S)
        size = body_size + _ORDER_OVERHEAD_BYTES * len(orders)
        waiter = Waiter(reply, key, orders[0].key, self._clock())
        self._gathered.append(_Gathered(waiter, orders, size))
        self._gathered_bytes += size
        self.unanswered += 1
        self._has_gathered.set()

    async def run(self) -> None:
        answers = self._bus.subscribe(f"{self._inbox}.*", self._take_answers)
        async with answers, task_group() as tasks:
            tasks.create_task(self._sweep())
            await self._commit()

    async def _commit(self) -> None:
        next_write = self._clock()
        while True:
            await self._has_gathered.wait()
            if (early_s := next_write - self._clock()) > 0:
                await asyncio.sleep(early_s)
            gathered = self._take_gathered()
            if len(gathered) > 1:
                next_write = self._clock() + BUSY_GAP_S
            reply = f"{self._inbox}.{next(self._numbers)}"
            waiters = [each.waiter for each in gathered]
            batch = self._batches[reply] = _Batch(dict(enumerate(waiters)))
            self._has_batches.set()
            # The broker is too slow, and these would be logged when nobody waits any more.
            if self._clock() - waiters[-1].since > ANSWER_WAIT_S:
                await self._give_up(reply, _BUSY)
                continue
            try:
                orders = [order for each in gathered for order in each.orders]
                sequence = await self._log.append(OrderBatch(orders, reply))
            except BusError as error:
                self._trouble = (str(error), self._clock() + _TROUBLE_S)
                await self._give_up(reply, _unknown(str(error)))
                continue
            batch.logged, self._trouble = True, ("", 0.0)
            for waiter in waiters if self._traces else ():
                logger.debug("command_logged", command=waiter.command, sequence=sequence)

    def _take_gathered(self) -> list[_Gathered]:
        size = taken = 0
        while taken < len(self._gathered) and size < MAX_BATCH_BYTES:
            size += self._gathered[taken].size
            taken += 1
        gathered, self._gathered = self._gathered[:taken], self._gathered[taken:]
        self._gathered_bytes -= size
        if not self._gathered:
            self._has_gathered.clear()
        return gathered

    async def _take_answers(self, message: Msg) -> None:
        if batch := self._batches.get(message.subject):
            answers, now = _decode_answers(message.data), self._clock()
            for number, reply in enumerate(answers.replies, answers.first):
                if waiter := batch.waiters.pop(number, None):
                    await self._answer(waiter, reply, now)
            if not batch.waiters:
                self._batches.pop(message.subject, None)

    async def _answer(self, waiter: Waiter, reply: Reply, now: float) -> None:
        self.unanswered -= 1
        (self._answered.get(reply.status) or self._counter_of(reply)).inc()
        self._latency.observe(now - waiter.since)
        await self._tell(waiter.reply, Reply(reply.status, reply.body, waiter.key))

    def _counter_of(self, refusal: Reply) -> Counter:
        return metrics.COMMANDS.labels(self._world, _decode_problem(refusal.body).code)

    async def _sweep(self) -> None:
        while True:
            await self._has_batches.wait()
            await asyncio.sleep(_SWEEP_S)
            overdue = self._clock() - ANSWER_WAIT_S
            for reply, batch in list(self._batches.items()):
                if batch.logged and any(
                    waiter.since <= overdue for waiter in batch.waiters.values()
                ):
                    await self._give_up(reply, _PENDING)
            if not self._batches:
                self._has_batches.clear()

    async def _give_up(self, reply: str, why: Problem) -> None:
        if batch := self._batches.pop(reply, None):
            body = msgspec.Raw(msgspec.json.encode(why))
            metrics.COMMANDS.labels(self._world, why.code).inc(len(batch.waiters))
            while batch.waiters:
                waiter = batch.waiters.popitem()[1]
                self.unanswered -= 1
                logger.warning("command_unanswered", command=waiter.command, code=why.code)
                await self._tell(waiter.reply, Reply(why.status, body, waiter.key))


def _unknown(cause: str) -> Problem:
    detail = f"{cause} The outcome is unknown. Ask again with the same key."
    return problem("unavailable", detail, RETRY_AFTER_S)
