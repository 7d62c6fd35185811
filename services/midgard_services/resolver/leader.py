"""The resolver at work: read orders, decide, store the records, and only then answer."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from typing import Final

import structlog
from nats.aio.msg import Msg

from midgard_contracts.commands.admin import BeginEpoch, SkipOutage
from midgard_contracts.records import Order
from midgard_contracts.state.world import World
from midgard_contracts.wire import resolver_subject
from midgard_services.game.engine import SpoiledError
from midgard_services.game.genesis import SYSTEM
from midgard_services.infra import metrics
from midgard_services.infra.bus import (
    Bus,
    BusError,
    OrderLog,
    RecordLog,
    RecordWriter,
    SnapshotStore,
    Stored,
    with_retries,
)
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.worlds import WorldCard, WorldError, beginning_of, post_card
from midgard_services.resolver.broker_health import watch_broker
from midgard_services.resolver.committer import Committer
from midgard_services.resolver.decider import Decider
from midgard_services.resolver.outages import Outages
from midgard_services.resolver.replica import Replica, save_snapshot
from midgard_services.resolver.retries import READERS, Retries
from midgard_services.resolver.timer import Timer

CARD_RETRY_S: Final = 5.0

logger = structlog.get_logger()


class Leader:
    """`replica` must be at the head of `writer`."""

    def __init__(
        self,
        bus: Bus,
        name: str,
        replica: Replica,
        writer: RecordWriter,
        failures: Mapping[int, str],
        skip_outages_over_s: float | None,
    ) -> None:
        self._bus = bus
        self._name = name
        self._replica = replica
        self._writer = writer
        self._orders = OrderLog(bus, name)
        self._decider = Decider(replica, failures)
        self._timer = Timer(self._orders, bus.wall_us, metrics.TIMER_LATENESS_SECONDS.labels(name))
        self._outages = (
            Outages(self._orders, bus.wall_us, skip_outages_over_s) if skip_outages_over_s else None
        )
        self._retries = Retries(bus, RecordLog(bus, name))
        self._committer = Committer(bus, name, self._decider, writer, self._retries)
        self._snapshots: asyncio.Queue[bytes] = asyncio.Queue(1)
        self._rules_changed = asyncio.Event()
        self._card: WorldCard | None = None

    async def lead(self) -> None:
        """Runs until another resolver takes over (`FencedError`), or a rule raises."""
        async with task_group() as tasks:
            tasks.create_task(self._committer.keep())
            try:
                await self._bring_up_to_date()
                await self._serve(tasks)
            except SpoiledError:
                # The records sealed before the fault are sound.
                await self._committer.finish()
                raise

    async def _serve(self, tasks: asyncio.TaskGroup) -> None:
        # In no queue group, where a frozen forerunner would get a share of the questions.
        async with self._bus.subscribe(resolver_subject(self._name), self._answer_heartbeat):
            tasks.create_task(self._timer.keep())
            if self._outages:
                tasks.create_task(self._timer.beat(self._outages.heartbeat_s))
            tasks.create_task(watch_broker(self._bus, self._name))
            tasks.create_task(self._save_snapshots())
            tasks.create_task(self._post_cards())
            for _ in range(READERS):
                tasks.create_task(self._retries.answer())
            logger.info("resolver_leading", position=self._writer.head.position)
            with metrics.RESOLVER_LEADING.labels(self._name).track_inprogress():
                await self._take_orders()

    async def _bring_up_to_date(self) -> None:
        # Starting over means loading the state again, so any trouble is waited out.
        epoch, world = await with_retries(self._orders.epoch, (BusError,)), self._replica.world
        if epoch is None or (world and epoch < world.epoch):
            raise WorldError(
                f"The world {self._name} lacks the order stream of its epoch. If it was being"
                " restored, run `midgard restore` again; if not, export it and restore that."
            )
        if world is None:
            return
        if epoch > world.epoch:
            declared = await beginning_of(self._bus, self._name, epoch)
            order = declared or Order(BeginEpoch(epoch), operator=SYSTEM)
            await self._committer.attend(self._decider.give(order, self._bus.wall_us()))
        elif world.place[0] > await with_retries(self._orders.last_sequence, (BusError,)):
            raise WorldError(
                f"The order stream of {self._name} is shorter than its records say."
                " Export the world and restore that, which begins a new epoch."
            )
        await self._committer.attend(self._decider.revise(self._bus.wall_us()))
        await self._committer.finish()

    async def _take_orders(self) -> None:
        # The last message on record is read again, as its later orders may not be.
        taken = max(0, self._replica.world.place[0] - 1) if self._replica.world else 0
        async with aclosing(self._orders.follow(taken)) as batches:
            async for messages in batches:
                if messages:
                    await self._resolve(messages, taken)
                    taken = messages[-1].sequence
                if engine := self._decider.engine:
                    self._timer.set(engine, taken)
                    await self._share(engine.world)

    async def _resolve(self, messages: list[Stored], taken: int) -> None:
        if lost := messages[-1].sequence - taken - len(messages):
            logger.error("orders_lost", messages=lost, after=taken)
        for message in messages:
            if self._outages and (world := self._replica.world):
                await self._skip(await self._outages.before(message, world, self._decider.is_new))
            await self._committer.attend(self._decider.take(message))
        self._committer.hurry()

    async def _skip(self, outage: SkipOutage | None) -> None:
        if outage:
            logger.warning("outage_skipped", seconds=(outage.until_us - outage.since_us) // 10**6)
            order = Order(outage, operator=SYSTEM)
            await self._committer.attend(self._decider.give(order, outage.since_us))

    async def _share(self, world: World) -> None:
        """Cards and snapshots tell only of what is stored."""
        if not (self._card and self._card.ruleset is world.rules):
            await self._committer.finish()
            self._card = WorldCard(self._name, world.epoch, world.rules)
            self._rules_changed.set()
        if self._snapshots.empty() and (state := self._replica.snapshot_if_due()):
            await self._committer.finish()
            self._snapshots.put_nowait(state)

    async def _post_cards(self) -> None:
        """Beside the orders, which must not wait for another stream."""
        while True:
            await self._rules_changed.wait()
            self._rules_changed.clear()
            assert self._card
            try:
                await post_card(self._bus, self._card)
            except BusError as error:
                logger.warning("world_card_not_posted", cause=str(error))
                self._rules_changed.set()
                await asyncio.sleep(CARD_RETRY_S)

    async def _save_snapshots(self) -> None:
        store = SnapshotStore(self._bus, self._name)
        while True:
            await save_snapshot(store, await self._snapshots.get())

    async def _answer_heartbeat(self, message: Msg) -> None:
        await self._bus.reply(message.reply, self._writer.trouble.encode())
