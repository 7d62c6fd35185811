"""One seed: a world under faults for a while, then in peace, and then the model's checks."""

import asyncio
import logging
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import cache
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import structlog

from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state import snapshot
from midgard_services.game.genesis import creation_order
from midgard_services.infra.bus import record_log
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.worlds import WorldCard, create_world
from midgard_services.resolver import committer, decider
from midgard_services.server.hosting import keep_running
from tests.simulation import clients, services
from tests.simulation.broker import Broker
from tests.simulation.loop import Process, VirtualLoop
from tests.simulation.model import Model
from tests.simulation.services import WORLD
from tests.support.easy_hold import EASY
from tests.support.game_kit import bare

PLAYERS = 3
FAULTS_FOR_S = 25
# With no more faults, every command must be answered within this.
PEACE_S = 120
# Longer than any delay, back-off or step of the clock.
SETTLING_S = 12
# A step of the clock outlasts the faults. But `set_speed` is rightly refused while two clocks are
# over 5 s apart, and each process's own clock is a little off too.
LASTING_STEP_US = 4_500_000
FAULTS = ["crash"] * 5 + ["freeze"] * 3 + ["away", "full", "clock step", "fast clock"]
HOLD_EVERY = 10
DUCKDB_EVERY = 250


class Result(NamedTuple):
    head: str
    records: int
    faults: Counter
    tributes: int


def simulate(seed):
    """Raises `AssertionError` if the promise is broken."""
    dice, errors = Random(seed), []
    with _small_sizes(dice), _noting(errors), asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.get_loop().set_exception_handler(lambda _, context: errors.append(context))
        result = runner.run(_Site(seed, dice).run())
    assert not errors, errors
    return result


class _Site:
    def __init__(self, seed, dice):
        self.clock = dice.choice(("wall", "wall", "manual"))
        self.card = WorldCard(WORLD, 1, _rules())
        self.skip_outages_over_s = dice.choice((None, None, 4))
        self.disk = services.Disk()
        self.villages = []
        self.follower = None
        self._seed, self._dice = seed, dice
        self._has_hold = seed % HOLD_EVERY == 0
        self._processes = {}

    def wall_us(self):
        return self.broker.true_us()

    async def run(self):
        broker = self.broker = Broker(self._dice)
        self.model = Model(broker)
        bus = broker.connect(Process("clients"))
        await bus.listen()
        await create_world(bus, WORLD, creation_order(_rules(), self._seed, self.clock, 300_000))
        parts = [services.resolver] * 2 + [services.commands] * 2 + [services.projector]
        parts += [services.holds] * 2 * self._has_hold
        async with task_group() as tasks:
            keepers = [tasks.create_task(self._keep(n, part)) for n, part in enumerate(parts)]
            playing = [tasks.create_task(work) for work in self._clients(bus)]
            await self._make_trouble(playing)
            _, stuck = await asyncio.wait(playing, timeout=PEACE_S)
            assert not stuck, "a command was never answered"
            world = await self._settle(bus)
            for keeper in keepers:
                keeper.cancel()
        report = self.model.check_logs()
        in_duckdb = self._seed % DUCKDB_EVERY == 0
        self.model.check_projection(world, self.disk.transactions, report, in_duckdb)
        return Result(report.head.hash, report.records, broker.faults, self.model.tributes)

    def _clients(self, bus):
        operator = clients.Client(self, bus, "operator")
        players = [clients.Client(self, bus, str(n)) for n in range(1, PLAYERS + 1)]
        yield clients.operate(self, operator)
        if self._has_hold:
            yield clients.keep_hold(self, players.pop(), operator)
        for player in players:
            yield clients.play(self, player, operator)

    async def _keep(self, number, part):
        """As a service manager would."""
        while True:
            process = self._processes[number] = Process(part.__name__)
            try:
                await asyncio.wait([process.spawn(self._serve(part, process))])
            finally:
                process.kill()
            await asyncio.sleep(self._dice.uniform(0.1, 2))

    async def _serve(self, part, process):
        bus = self.broker.connect(process)
        await bus.listen()
        await keep_running(WORLD, lambda _: part(bus, self, process))

    async def _make_trouble(self, playing):
        broker, dice = self.broker, self._dice
        broker.mischief = dice.choice((0.002, 0.01, 0.05))
        while broker.loop.time() < FAULTS_FOR_S and not all(task.done() for task in playing):
            await asyncio.sleep(dice.expovariate(1.2))
            victim, lasting_s = dice.choice(list(self._processes.values())), dice.uniform(0.1, 5)
            fault = dice.choice(FAULTS)
            broker.faults[fault] += 1
            if fault == "crash":
                victim.steps_left = dice.randint(1, 40)
            elif fault == "freeze":
                victim.freeze()
                broker.later(lasting_s, victim.thaw)
            elif fault == "fast clock":
                broker.clock_shift_us = 3_600 * 10**6
                broker.later(lasting_s, setattr, broker, "clock_shift_us", 0)
            elif fault == "clock step":
                broker.clock_shift_us = -round(lasting_s * 1e6)
            else:
                setattr(broker, fault, True)
                broker.later(lasting_s / 2, setattr, broker, fault, False)
        broker.mischief = 0
        broker.clock_shift_us = max(broker.clock_shift_us, -LASTING_STEP_US)
        for process in self._processes.values():
            process.steps_left = None

    async def _settle(self, bus):
        """Gives the projector's world, once nothing more happens in it."""
        await asyncio.sleep(SETTLING_S)
        world = self.follower.projection.world
        if (due := world.agenda.first()) and world.clock.runs:
            late_us = self.broker.wall_us() - world.clock.wall_us(due[0])
            assert late_us < 2e6, "something fell due and did not happen"
        await clients.Client(self, bus, "last").send({"type": "pause_world"})
        await asyncio.sleep(2)
        return self.follower.projection.world


@cache
def _rules():
    zones = {
        name: {"oases": 0, "npc_villages": 0, "reserved": reserved} | edge
        for name, reserved, edge in (
            ("centre", 0, {"up_to": 2}),
            ("inner", 0, {"up_to": 4}),
            ("mid", 20, {"up_to": 9}),
            ("rim", 0, {}),
        )
    }
    tiny = {
        "map": {"radius": 10, "spawn_spacing": 2, "zones": zones},
        "beginners": {"shield_hours": 0},
        "fair_play": {"protected_under_population": 0},
        "holds": EASY | {"ticks_per_second": 1, "run_on_seconds": 3},
    }
    return ruleset_from({"extends": "midgard", **bare(), **tiny})


@contextmanager
def _small_sizes(dice):
    """So that a short run has snapshots, lines in parts, and lists split over several writes."""
    sizes = [
        (record_log, "MAX_MESSAGE_BYTES", dice.choice((8_000, 500_000))),
        (decider, "FULL_BYTES", dice.choice((1, 500_000))),
        (committer, "STEPS_A_TURN", 1),
        (committer, "STEPS_A_WRITE", dice.choice((1, 3, 144))),
        (snapshot, "LEAST_INTERVAL", 12),
        (snapshot, "RECORDS_PER_ENTITY", 0),
    ]
    with ExitStack() as stack:
        for size in sizes:
            stack.enter_context(patch.object(*size))
        yield


@contextmanager
def _noting(errors):
    """A service may stop for the broker's failures, and for nothing else."""

    def note(logger, level, entry):
        if entry.get("exc_info") or "damaged" in entry.get("cause", ""):
            errors.append(structlog.processors.format_exc_info(logger, level, entry))
        raise structlog.DropEvent

    before = structlog.get_config()
    errors_only = structlog.make_filtering_bound_logger(logging.ERROR)
    structlog.configure(processors=[note], wrapper_class=errors_only)
    try:
        yield
    finally:
        structlog.configure(**before)
