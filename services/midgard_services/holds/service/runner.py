"""Runs one hold: plays its ticks in real time, handles its requests in turn, and stores its log.

Nothing leaves the runner until the stored log makes it certain. To avoid a write for every tick,
each record names a horizon: a future tick up to which the hold may be shown. Ticks are
deterministic, so a host that takes over plays up to the horizon and agrees with all that was shown.
"""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from typing import Final, Self

import structlog

from midgard_contracts.chain import ChainReader
from midgard_contracts.commands.holds import StepHold
from midgard_contracts.errors import ProblemError, problem
from midgard_contracts.holds.commands import PauseHold, ResumeHold
from midgard_contracts.holds.events import HoldEvent, StrongholdRazed
from midgard_contracts.holds.records import HoldRecord, Opening, Seen
from midgard_contracts.holds.wire import (
    Attend,
    HoldAsk,
    Leave,
    Obey,
    Watch,
    bulletins_subject,
)
from midgard_contracts.records import Order
from midgard_contracts.state.entities import Charter
from midgard_contracts.values import HOUR_MS
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import Reply
from midgard_services.holds.game.engine import HoldEngine, Sealed, hold_seed, refusal_of
from midgard_services.holds.service.context import Context
from midgard_services.holds.service.mailbox import Mailbox
from midgard_services.holds.service.queries import answer_query
from midgard_services.holds.service.replies import Replies
from midgard_services.holds.service.watchers import Watchers
from midgard_services.holds.service.world_orders import WorldOrders
from midgard_services.infra.bus import FencedError
from midgard_services.infra.bus.hold_log import Activity, HoldWriter
from midgard_services.infra.replies import reply_with

# How far ahead the horizon is set. A running hold stores a record this often, and a crash moves it
# forward by at most this much.
LEAD_S: Final = 5
UNLOAD_AFTER_S: Final = 120.0
_TICKS_AT_A_TIME: Final = 10

logger = structlog.get_logger()


class Runner:
    def __init__(
        self, context: Context, charter: Charter, writer: HoldWriter, engine: HoldEngine
    ) -> None:
        self._context = context
        self._charter = charter
        self._writer = writer
        self._engine = engine
        self._rules = engine.opening.rules
        self._replies = Replies(charter.id)
        self._watchers = Watchers()
        self._now = asyncio.get_running_loop().time
        self._next_tick = 0.0
        self._runs_until_us = 0
        self._is_paused = False
        self._active_ms = charter.founded_ms
        self._world_orders = WorldOrders(context, charter, engine)

    @classmethod
    async def load(cls, context: Context, charter: Charter, writer: HoldWriter) -> Self:
        """Recover the hold from its log, or found it if it has no log yet."""
        runner, chain = None, ChainReader(HoldRecord)
        async with aclosing(context.logs.read(charter.id)) as batches:
            async for lines in batches:
                for record in map(chain.read, lines):
                    runner = runner or cls(context, charter, writer, HoldEngine.of(record))
                    runner._engine.recall(record)
                    runner._recall(record)
        if chain.head != writer.head:
            raise FencedError(f"Another host took over hold {charter.id} at the same time.")
        if runner:
            return runner
        if (rules := context.follower.world.rules.holds) is None:
            raise ProblemError("requirements_not_met", "This world's ruleset has no holds.")
        world = context.follower.world
        seed, revision = hold_seed(world.seed, charter.id), world.rules_revision
        opening = Opening(charter.id, charter.player, charter.village, seed, rules, revision)
        return cls(context, charter, writer, HoldEngine(opening))

    async def run(self, mailbox: Mailbox) -> None:
        """Run the hold, and return once it has been idle for `UNLOAD_AFTER_S`.

        Raises `FencedError` if another host takes it over.
        """
        await self._resume()
        while True:
            mailbox.wake.clear()
            await self._tick_if_due()
            if mailbox.waiting:
                viewer, ask, answer = mailbox.waiting[0]
                reply = await self._answer(viewer, ask)
                mailbox.waiting.popleft()
                if not answer.done():
                    answer.set_result(reply)
                continue
            ran = self._runs() or self._engine.horizon > self._engine.hold.tick
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    self._next_tick - self._now() if ran else UNLOAD_AFTER_S
                ):
                    await mailbox.wake.wait()
            if not (ran or mailbox.wake.is_set()):
                return

    async def _resume(self) -> None:
        """Play up to the horizon, because the last host may have shown any of those ticks."""
        engine = self._engine
        if not engine.head.position or engine.horizon > engine.hold.tick:
            await self._play(engine.horizon - engine.hold.tick)
            await self._note(lead=0)
        await self._report_to_world()

    async def _tick_if_due(self) -> None:
        engine, hold = self._engine, self._engine.hold
        events: Sequence[HoldEvent] = ()
        if not self._runs():
            if self._charter.ending and hold.status == "living":
                events = (await self._note(lead=0)).milestones[-1:]
            elif engine.horizon > hold.tick:
                await self._note(lead=0)
        elif (now := self._now()) >= self._next_tick:
            period = 1 / self._rules.ticks_per_second
            # After a pause or a stall the hold goes on at its normal pace, without catching up.
            self._next_tick = max(self._next_tick, now - period / 2) + period
            if hold.tick >= engine.horizon:
                await self._note(self._lead)
            events = engine.step()
            if hold.status != "living" or any(type(e) is StrongholdRazed for e in events):
                await self._note(self._lead)
        await self._show(events)

    def _runs(self) -> bool:
        if not self._may_run():
            return False
        watched = self._watchers.has_owner(self._now())
        return watched or self._context.wall_us() < self._runs_until_us

    def _may_run(self) -> bool:
        lives = self._engine.hold.status == "living" and not self._charter.ending
        follower = self._context.follower
        is_held = self._is_paused or follower.outline.is_away(self._charter.player)
        return lives and follower.world.clock.runs and not is_held

    @property
    def _lead(self) -> int:
        return LEAD_S * self._rules.ticks_per_second if self._may_run() else 0

    async def _answer(self, viewer: Viewer, ask: HoldAsk) -> Reply:
        hold = self._engine.hold
        match ask:
            case Obey():
                return await self._obey(ask.orders)
            case Watch():
                try:
                    is_owner = viewer.player == self._charter.player
                    return reply_with(self._watchers.admit(ask, is_owner, hold, self._now()))
                except ProblemError as error:
                    return reply_with(error.problem)
            case Leave():
                self._watchers.dismiss(ask.watcher)
                return reply_with(None)
            case Attend():
                return reply_with(None)
        pace = self._runs(), self._is_paused
        return reply_with(answer_query(ask, self._charter, self._engine, self._seen(), *pace))

    async def _obey(self, orders: Sequence[Order]) -> Reply:
        if reply := self._replies.to(orders):
            return reply
        if self._context.follower.outline.is_shut_out(orders[0].player):
            # The ban has ended the hold, and a banned player must not go on filling its log.
            over = problem("hold_over", "This hold has ended, and you are banned from its world.")
            return reply_with([over] * len(orders) if orders[0].of else over)
        sealed = [await self._apply(order) for order in orders]
        was_active_ms = self._active_ms
        await self._store(sealed)
        if self._active_ms != was_active_ms:
            # Without this, the world would take a player who only plays their hold to be idle.
            await self._world_orders.note_activity()
        records = [record for record, _ in sealed]
        if orders[0].operator:
            await self._show([event for record in records for event in record.milestones])
            # Wait, so that an operator who steps a hold finds its tribute already in the village.
            await self._world_orders.wait_until_recorded()
        else:
            await self._show([event for record in records for event in record.events])
        reply = self._replies.to(orders)
        assert reply
        return reply

    async def _apply(self, order: Order) -> Sealed:
        engine, seen, wall_us = self._engine, self._seen(), self._context.wall_us()
        if type(order.command) is not StepHold:
            return engine.obey(order, seen, wall_us, self._lead)
        if not (refusal := refusal_of(engine.hold, order, seen)):
            await self._play(order.command.ticks)
        return engine.note_step(order, seen, wall_us, refusal)

    async def _play(self, ticks: int) -> None:
        for done in range(1, ticks + 1):
            self._engine.step()
            if done % _TICKS_AT_A_TIME == 0:
                # Let the other holds play their ticks on time.
                await asyncio.sleep(0)

    def _seen(self) -> Seen:
        return self._context.follower.seen_by(self._charter, self._context.wall_us())

    async def _note(self, lead: int) -> HoldRecord:
        sealed = self._engine.note(self._seen(), self._context.wall_us(), lead)
        await self._store([sealed])
        return sealed.record

    async def _store(self, sealed: Sequence[Sealed]) -> None:
        await self._writer.append([line for _, line in sealed], self._activity())
        for record, _ in sealed:
            self._recall(record)
            if record.failure:
                logger.error("cause_failed", position=record.position, failure=record.failure)
        await self._report_to_world()

    def _recall(self, record: HoldRecord) -> None:
        self._replies.recall(record)
        command = record.order and not record.refusal and record.order.command
        if isinstance(command, PauseHold | ResumeHold):
            self._is_paused = isinstance(command, PauseHold)
        is_refused_outright = record.world.paused or record.world.away
        if record.order and record.order.player and not is_refused_outright:
            self._runs_until_us = record.wall_us + self._rules.run_on_seconds * 1_000_000
            if record.world.at_ms - self._active_ms > HOUR_MS:
                self._active_ms = record.world.at_ms

    async def _report_to_world(self) -> None:
        await self._world_orders.send_results()
        if self._writer.activity != (activity := self._activity()):
            await self._writer.append((), activity)

    def _activity(self) -> Activity:
        hold = self._engine.hold
        if self._engine.horizon > hold.tick or self._world_orders.unsent_results():
            return "busy"
        return "standing" if hold.status == "living" else "over"

    async def _show(self, events: Sequence[HoldEvent]) -> None:
        if bulletin := self._watchers.show(self._engine.hold, self._runs(), events, self._now()):
            subject = bulletins_subject(self._context.world, self._charter.id)
            await self._context.bus.publish(subject, bulletin)
