"""A real `midgard serve` for benchmarks.

Its world starts with the workload's history, and the benchmarks then send the workload's script.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus
from typing import Final

import msgspec
import psutil

from midgard_contracts.client import Client
from midgard_contracts.commands import SERVICE_OF
from midgard_contracts.commands.admin import MAX_SPEED, ResumeWorld, SetSpeed
from midgard_contracts.state.snapshot import pack
from midgard_contracts.values import MINUTE_MS
from midgard_contracts.views import Receipt
from midgard_contracts.wire import Reply, Request, commands_subject
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import SnapshotStore, connect
from midgard_services.infra.loopback import open_http
from midgard_services.infra.nats_server import DataFolder, PrivateBroker, broker_url
from midgard_services.infra.worlds import import_world
from midgard_services.lab.bench.load import PATIENCE_S
from midgard_services.lab.bench.processes import MIDGARD, READY_S, first_line, running
from midgard_services.lab.bench.result import BenchError
from midgard_services.lab.bench.wires import http_wire
from midgard_services.lab.bench.workload import STEADY_PER_S, WORLD, Move, Workload

REAL_TIME: Final = 1_000
_ANY_QUOTE: Final = b'{"type":"building_cost","building":"wall","level":1}'
_OPERATORS_SUBJECT: Final = commands_subject(WORLD, SERVICE_OF["set_speed"])
_STEER_S: Final = 0.1
_HORIZON_S: Final = 0.5
# A command that comes late is seldom refused, and one that comes early often is.
_LEAD_MS: Final = 30 * MINUTE_MS


async def store_history(folder: DataFolder, workload: Workload, state: bytes) -> dict[int, str]:
    """Store the history and a resolver snapshot of it. Return each player's token."""
    with folder.lock():
        async with PrivateBroker(folder.broker) as broker, connect(broker.url, "bench") as bus:
            await import_world(bus, WORLD, workload.lines())
            await SnapshotStore(bus, WORLD).save(pack(state))
            async with open_tokens(bus) as tokens:
                names = workload.names.items()
                return {player: (await tokens.issue(player, name))[0] for player, name in names}


class BenchServer:
    def __init__(self, folder: DataFolder, script: list[Move], tokens: dict[int, str]) -> None:
        self.tokens = tokens
        self._folder = folder
        self._token = folder.operator_token()
        self._script = script
        self._played = 0
        self._cleanup = AsyncExitStack()

    async def start(self, limits_rates: bool = False) -> float:
        """Return the seconds until the server was ready and its views reached the log's head."""
        enter, log = self._cleanup.enter_async_context, self._folder.path.parent / "server.log"
        # As a trusted proxy, the load can name a different address for each of its clients.
        limits = ("--trusted-proxy", "127.0.0.1") if limits_rates else ("--no-rate-limit",)
        options = ("--world", WORLD, "--port", "0", *limits)
        started = time.perf_counter()
        server = await enter(
            running(MIDGARD, "serve", "--data", self._folder.path, *options, log=log)
        )
        self._server = psutil.Process(server.pid)
        self.address = (await first_line(server, log)).split()[-1]
        token, http = self._token, await enter(open_http())
        self.operator = Client(self.address, token, world=WORLD, patience_s=READY_S, http=http)
        await self.rest()
        ready_s = time.perf_counter() - started
        self.url = await enter(broker_url(self._folder))
        self.bus = await enter(connect(self.url, "bench"))
        return ready_s

    async def open(self) -> None:
        """Use each token once, to fill the token caches as real play does, and resume the world."""
        await self._use_tokens()
        await self.operator.send(ResumeWorld())

    async def _use_tokens(self) -> None:
        async with http_wire(self.address) as http:
            for token in self.tokens.values():
                await http.ask("POST", "/quotes", token, body=_ANY_QUOTE)

    @asynccontextmanager
    async def limiting_rates(self) -> AsyncIterator[None]:
        """Run with the rate limits on, for the length of the block."""
        await self._restart(limits_rates=True)
        yield
        await self._restart(limits_rates=False)

    async def _restart(self, limits_rates: bool) -> None:
        await self.aclose()
        await self.start(limits_rates)
        await self._use_tokens()

    async def aclose(self) -> None:
        await self._cleanup.aclose()

    def processes(self) -> list[psutil.Process]:
        """The server, and all that it has started: the broker and the services."""
        return [self._server, *self._server.children(recursive=True)]

    async def crash(self) -> None:
        await self.bus.client.close()
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        await self.aclose()

    async def rest(self) -> None:
        """Return to real-time speed, and wait until the views have caught up with the log."""
        await self.operator.send(SetSpeed(REAL_TIME))
        await self.operator.world()

    @property
    def moves_left(self) -> int:
        return len(self._script) - self._played

    @asynccontextmanager
    async def playing(
        self, share: float, per_s: float = STEADY_PER_S, steer_s: float = _STEER_S
    ) -> AsyncIterator[Iterator[Move]]:
        """Yield the next moves, up to a share of the script, and keep game time in step.

        The world's speed is adjusted every `steer_s`. `per_s` is a first guess at the rate of
        moves.
        """
        count = min(self.moves_left, round(share * len(self._script)))
        if not count:
            raise BenchError("Too few commands follow the history. Give fewer --days.")
        async with asyncio.TaskGroup() as tasks:
            end, is_over = self._played + count, asyncio.Event()
            tasks.create_task(self._steer(end, is_over, per_s, steer_s))
            yield self._moves(end)
            is_over.set()
        await self.rest()

    def _moves(self, end: int) -> Iterator[Move]:
        while self._played < end:
            self._played += 1
            yield self._script[self._played - 1]

    async def _steer(self, end: int, is_over: asyncio.Event, per_s: float, steer_s: float) -> None:
        """Adjust the speed, so that due events fall between commands as they first did."""
        speed = REAL_TIME
        wait_s, horizon_s = _STEER_S, max(_HORIZON_S, steer_s)
        while not is_over.is_set():
            counted, then = self._played, time.perf_counter()
            set_ms = await self._set_speed(speed)
            with suppress(TimeoutError):
                await asyncio.wait_for(is_over.wait(), wait_s)
            wait_s = steer_s
            if set_ms is not None:
                passed_s = time.perf_counter() - then
                per_s = (per_s + (self._played - counted) / passed_s) / 2
                aim = self._script[min(self._played + round(per_s * horizon_s), end - 1)]
                behind_ms = aim.at_ms + _LEAD_MS - set_ms - passed_s * speed
                speed = min(max(round(behind_ms / horizon_s), REAL_TIME), REAL_TIME * MAX_SPEED)

    async def _set_speed(self, thousandths: int) -> int | None:
        """Set the speed over NATS. Return the game time, unless the server is overloaded."""
        body = msgspec.Raw(msgspec.json.encode(SetSpeed(thousandths)))
        request = msgspec.json.encode(Request(self._token, body))
        answer = await self.bus.request(_OPERATORS_SUBJECT, request, PATIENCE_S)
        reply = msgspec.json.decode(answer, type=Reply)
        is_done = reply.status == HTTPStatus.OK
        return msgspec.json.decode(reply.body, type=Receipt).at_ms if is_done else None
