"""Group commit: appends waiting orders to the log as one message, and relays the answers."""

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
from midgard_services.commands.allowances import Allowances
from midgard_services.infra import metrics
from midgard_services.infra.bus import Bus, BusError, OrderLog
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.logging import traces_commands

ANSWER_WAIT_S: Final = 5.0
MAX_UNANSWERED: Final = 10_000
MAX_GATHERED_BYTES: Final = 8 * 1024 * 1024
MAX_BATCH_BYTES: Final = 256 * 1024
RETRY_AFTER_S: Final = 1
# Each message has a fixed cost in every process. Under load, this pause between writes makes
# batches larger and fewer.
BUSY_GAP_S: Final = 0.005
# An upper bound on the bytes that an order adds to the command that it carries.
_ORDER_OVERHEAD_BYTES: Final = 300
_SWEEP_S: Final = 0.25
# Heartbeats report a failed write for this long, or until another write succeeds.
_FAILURE_SHOWN_S: Final = 5.0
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
    """A client that waits on the subject `reply`. `command` is the id made from its `key`."""

    reply: str
    key: str
    command: str
    since: float


class _Queued(msgspec.Struct, frozen=True, gc=False):
    waiter: Waiter
    orders: list[Order]
    size: int


@dataclass
class _Batch:
    waiters: dict[int, Waiter]
    logged: bool = False


SendReply = Callable[[str, Reply], Awaitable[None]]


class OrderBatcher:
    """Batches one world's orders. Only one write is in flight at a time, to keep their order."""

    def __init__(
        self,
        bus: Bus,
        world: str,
        send_reply: SendReply,
        tasks: asyncio.TaskGroup,
        allowances: Allowances | None = None,
    ) -> None:
        self._bus = bus
        self._log = OrderLog(bus, world)
        self._send_reply = send_reply
        self._tasks = tasks
        self._allowances = allowances
        self._inbox = bus.client.new_inbox()
        self._numbers = count()
        self._world = world
        self._clock = asyncio.get_running_loop().time
        self._queued: list[_Queued] = []
        self._queued_bytes = 0
        self._batches: dict[str, _Batch] = {}
        self._has_queued = asyncio.Event()
        self._has_batches = asyncio.Event()
        self._traces = traces_commands()
        self._write_failure = ("", 0.0)
        self._latency = metrics.COMMAND_SECONDS.labels(world)
        self._answered = {
            status: metrics.COMMANDS.labels(world, outcome) for status, outcome in _OUTCOMES.items()
        }
        self.unanswered = 0

    @property
    def write_failure(self) -> str:
        """The cause of a recent failure to append to the log, or "" if there was none."""
        cause, until = self._write_failure
        return cause if self._clock() < until else ""

    def submit(self, reply: str, key: str, orders: list[Order], body_size: int) -> None:
        if self.unanswered >= MAX_UNANSWERED or self._queued_bytes >= MAX_GATHERED_BYTES:
            raise ProblemError(_BUSY.code, _BUSY.detail, RETRY_AFTER_S)
        size = body_size + _ORDER_OVERHEAD_BYTES * len(orders)
        waiter = Waiter(reply, key, orders[0].key, self._clock())
        self._queued.append(_Queued(waiter, orders, size))
        self._queued_bytes += size
        self.unanswered += 1
        self._has_queued.set()

    async def run(self) -> None:
        answers = self._bus.subscribe(f"{self._inbox}.*", self._take_answers)
        async with answers, task_group() as tasks:
            tasks.create_task(self._sweep())
            await self._commit()

    async def _commit(self) -> None:
        next_write = self._clock()
        while True:
            await self._has_queued.wait()
            if (early_s := next_write - self._clock()) > 0:
                await asyncio.sleep(early_s)
            queued = self._take_queued()
            if len(queued) > 1:
                next_write = self._clock() + BUSY_GAP_S
            reply = f"{self._inbox}.{next(self._numbers)}"
            waiters = [each.waiter for each in queued]
            batch = self._batches[reply] = _Batch(dict(enumerate(waiters)))
            self._has_batches.set()
            # The broker is so slow that these clients have stopped waiting, so their orders are
            # refused instead of being logged late.
            if self._clock() - waiters[-1].since > ANSWER_WAIT_S:
                await self._give_up(reply, _BUSY)
                continue
            try:
                orders = [order for each in queued for order in each.orders]
                sequence = await self._log.append(OrderBatch(orders, reply))
            except BusError as error:
                self._write_failure = (str(error), self._clock() + _FAILURE_SHOWN_S)
                await self._give_up(reply, _unknown(str(error)))
                continue
            batch.logged, self._write_failure = True, ("", 0.0)
            for waiter in waiters if self._traces else ():
                logger.debug("command_logged", command=waiter.command, sequence=sequence)

    def _take_queued(self) -> list[_Queued]:
        size = taken = 0
        while taken < len(self._queued) and size < MAX_BATCH_BYTES:
            size += self._queued[taken].size
            taken += 1
        queued, self._queued = self._queued[:taken], self._queued[taken:]
        self._queued_bytes -= size
        if not self._queued:
            self._has_queued.clear()
        return queued

    async def _take_answers(self, message: Msg) -> None:
        answers, now = _decode_answers(message.data), self._clock()
        if self._allowances:
            for usage in answers.usage:
                self._allowances.note(self._world, usage)
        if batch := self._batches.get(message.subject):
            for number, reply in enumerate(answers.replies, answers.first):
                if waiter := batch.waiters.pop(number, None):
                    await self._answer(waiter, reply, now)
            if not batch.waiters:
                self._batches.pop(message.subject, None)

    async def _answer(self, waiter: Waiter, reply: Reply, now: float) -> None:
        self.unanswered -= 1
        (self._answered.get(reply.status) or self._counter_of(reply)).inc()
        self._latency.observe(now - waiter.since)
        await self._send_reply(waiter.reply, Reply(reply.status, reply.body, waiter.key))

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
                await self._send_reply(waiter.reply, Reply(why.status, body, waiter.key))


def _unknown(cause: str) -> Problem:
    detail = f"{cause} The outcome is unknown. Ask again with the same key."
    return problem("unavailable", detail, RETRY_AFTER_S)
