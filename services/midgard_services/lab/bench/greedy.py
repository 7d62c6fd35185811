"""One client asks for all that the counts of requests allow, while other players go on playing."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from itertools import cycle
from typing import Final, NamedTuple

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from midgard_contracts.commands.alliances import Contingent, PlanAttack
from midgard_contracts.views import Ticket, Token, View
from midgard_services.infra.loopback import open_http
from midgard_services.lab.bench.load import PATIENCE_S, Load, beats
from midgard_services.lab.bench.result import BenchError, Figure, at_most, percentile, ratio
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.server import BenchServer
from midgard_services.lab.bench.wires import Answer, Http, http_wire
from midgard_services.lab.bench.workload import WORLD

_SHARE: Final = 0.02
_COMMANDS_PER_S: Final = 40
_VIEWS_PER_S: Final = 15
_WHOLE_VIEWS: Final = ("/atlas", "/leaderboards/week_attackers", "/map.sql")
_AIM: Final = at_most(3)

_RECORDS_BACK: Final = 99_000
_GREEDY_ADDRESS: Final = "X-Forwarded-For: 192.0.2.1\r\n"
_PLAN: Final = msgspec.json.encode(
    PlanAttack(0, 0, 0, (Contingent(1, {"huskarl": 1, "berserker": 1, "bondi": 1}),) * 1_000)
)


class _Greedy(NamedTuple):
    """`now_ms` is the game time at which the benchmark starts."""

    address: str
    token: str
    now_ms: int


class _Others(NamedTuple):
    command_s: float
    view_s: float
    failed: int


async def measure_greedy(rig: Rig) -> list[Figure]:
    server, figures = await rig.server(), []
    async with server.limiting_rates():
        world = await server.operator.world()
        greedy = _Greedy(server.address, await _join(server), world.now_ms)
        await _others(server, rig.seconds / 2)  # loads code and fills caches
        for name, flood in _FLOODS.items():
            quiet = await _others(server, 2 * rig.seconds)
            async with asyncio.TaskGroup() as tasks:
                flooding = tasks.create_task(flood(greedy))
                beside = await _others(server, 2 * rig.seconds)
                flooding.cancel()
            figures += _figures(f"greedy_{name}", quiet, beside)
    return figures


def _figures(name: str, quiet: _Others, beside: _Others) -> list[Figure]:
    figures = [Figure(f"{name}_failed", beside.failed, "of the others' requests", at_most(0))]
    for what, quiet_s, beside_s in zip(("command", "view"), quiet[:2], beside[:2], strict=True):
        label = f"ms for another's {what}, p95"
        figures += [
            Figure(f"{name}_{what}_p95_ms", round(1_000 * beside_s, 2), label),
            ratio(f"{name}_{what}_vs_quiet", beside_s, quiet_s, "its quiet figure", _AIM),
        ]
    return figures


async def _join(server: BenchServer) -> str:
    async with open_http() as http:
        form = {"name": "The greedy one", "password": "more and more"}
        answer = await http.post(f"{server.address}/v1/accounts", json=form)
    token = msgspec.json.decode(answer.raise_for_status().content, type=Token).token
    async with http_wire(server.address) as wire:
        await wire.ask("POST", "/commands", token, body=b'{"type":"join_world"}')
    return token


async def _others(server: BenchServer, seconds: float) -> _Others:
    """The p95 of the script's commands, and of the whole-world views that ten addresses read."""

    async def read(due: float, path: str, number: int) -> tuple[float, int]:
        answer = await http.ask("GET", path, "", f"X-Forwarded-For: 198.51.100.{number}\r\n")
        return time.perf_counter() - due, answer.status

    paths, numbers = cycle(_WHOLE_VIEWS), cycle(range(1, 11))
    async with (
        http_wire(server.address) as http,
        server.playing(_SHARE, _COMMANDS_PER_S) as moves,
        asyncio.TaskGroup() as tasks,
    ):
        load = Load(http.send, server.tokens)
        tasks.create_task(load.steady(moves, seconds, _COMMANDS_PER_S))
        reads = [
            tasks.create_task(read(due, next(paths), next(numbers)))
            async for due in beats(_VIEWS_PER_S, seconds)
        ]
    waits_s, statuses = zip(*(each.result() for each in reads), strict=True)
    failed = len(load.waits_s) - load.acknowledged + sum(s != HTTPStatus.OK for s in statuses)
    return _Others(percentile(load.waits_s, 95), percentile(waits_s, 95), failed)


async def _large_commands(greedy: _Greedy) -> None:
    """Attack plans of 60 kB, which the rules refuse, 20 times a second."""
    await _ask_often(
        greedy, 20, lambda http: http.ask("POST", "/commands", greedy.token, "", _PLAN)
    )


async def _past_maps(greedy: _Greedy) -> None:
    """The widest window, at a new past moment each time, 50 times a second and with no token."""
    moments = cycle(range(greedy.now_ms, greedy.now_ms // 2, -1_009))
    path = "/map?radius=50&at_ms={}".format
    await _ask_often(
        greedy, 50, lambda http: http.ask("GET", path(next(moments)), "", _GREEDY_ADDRESS)
    )


async def _old_cursors(greedy: _Greedy) -> None:
    """A new stream every second, from far back in the log. It keeps all that it may open."""
    transports: list[asyncio.Transport] = []
    url = f"{greedy.address.replace('http', 'ws', 1)}/v1/worlds/{WORLD}/stream"
    try:
        async with http_wire(greedy.address) as http:
            async for _ in beats(1, PATIENCE_S + 2):
                answer = _checked(await http.ask("POST", "/stream-tickets", greedy.token))
                ticket = msgspec.json.decode(answer.body, type=Ticket).ticket
                head = _checked(await http.ask("GET", "", greedy.token))
                after = max(0, msgspec.json.decode(head.body, type=View).position - _RECORDS_BACK)
                with suppress(InvalidStatus):
                    socket = await connect(
                        f"{url}?ticket={ticket}&after={after}", proxy=None, ping_interval=None
                    )
                    socket.transport.set_protocol(asyncio.Protocol())  # which drops what it reads
                    transports.append(socket.transport)
    finally:
        for transport in transports:
            transport.abort()


async def _ask_often(
    greedy: _Greedy, per_s: int, ask: Callable[[Http], asyncio.Future[Answer]]
) -> None:
    async def one() -> None:
        _checked(await ask(http))

    async with http_wire(greedy.address) as http, asyncio.TaskGroup() as tasks:
        async for _ in beats(per_s, PATIENCE_S + 2):
            tasks.create_task(one())


def _checked(answer: Answer) -> Answer:
    """A flood that the server turns away as malformed would measure nothing."""
    if HTTPStatus.BAD_REQUEST <= answer.status < HTTPStatus.CONFLICT:
        raise BenchError(f"The greedy client's request was wrong: {answer.body.decode()}")
    return answer


_FLOODS: Final[dict[str, Callable[[_Greedy], Coroutine[None, None, None]]]] = {
    "commands": _large_commands,
    "resumes": _old_cursors,
    "maps": _past_maps,
}
