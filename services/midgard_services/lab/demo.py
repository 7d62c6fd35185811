"""The demo: a fast world with some days of history, in which bots play on."""

import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, aclosing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from midgard_contracts.chain import ChainReader
from midgard_contracts.client import Client
from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS
from midgard_contracts.views import WorldView
from midgard_services.game.genesis import SEED_BITS
from midgard_services.infra.accounts import open_accounts, open_tokens
from midgard_services.infra.bus import Bus, OrderLog, RecordLog
from midgard_services.infra.loopback import open_http
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.infra.worlds import import_world
from midgard_services.lab.bots.live import play_live
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import DEFAULT_WORLD
from midgard_services.server.serve import run_server
from midgard_services.server.settings import Running, ServerSettings

HOST: Final = "127.0.0.1"
USUAL_PORT: Final = 8000
PLAYERS: Final = 50
SPEED: Final = 120
RULESET: Final = "saga"
# The operator named on the first order. It tells a demo's world from one that people play.
CREATOR: Final = "demo"

# Called with the number of days, before a new world's history is played.
OnHistory = Callable[[int], None]
# Called with the server's address, the world and the data folder, once everything works.
OnReady = Callable[[str, WorldView, Path], None]


def run_demo(
    data: Path | None, port: int | None, days: int, on_history: OnHistory, on_ready: OnReady
) -> None:
    """Run until SIGTERM or SIGINT. With no `data`, the world is deleted at the end."""
    with ExitStack() as stack:
        data = data or Path(stack.enter_context(TemporaryDirectory(prefix="midgard-demo-")))
        port = _usual_or_any_port() if port is None else port
        settings = ServerSettings(data=data, host=HOST, port=port, world=DEFAULT_WORLD, feed=True)
        demo = _Demo(data, days, on_history, on_ready)
        run_server(settings, prepare=demo.prepare, alongside=demo.play)


class _Demo:
    def __init__(self, data: Path, days: int, on_history: OnHistory, on_ready: OnReady) -> None:
        self._on_history = on_history
        self._on_ready = on_ready
        self._data = data
        self._days = days
        self._tokens: dict[Bot, str] = {}

    async def prepare(self, bus: Bus) -> None:
        seed, start_us = await self._beginning(bus)
        bots = roster(seed, PLAYERS)
        # With no order log, the world is new, or its import was cut short and now goes on.
        if await OrderLog(bus, DEFAULT_WORLD).epoch() is None:
            self._on_history(self._days)
            await import_world(bus, DEFAULT_WORLD, _history(seed, bots, start_us, self._days))
        accounts = await open_accounts(bus)
        async with open_tokens(bus) as tokens:
            for bot in bots:
                await accounts.ensure(bot.id, bot.name)
                self._tokens[bot], _ = await tokens.issue(bot.id, bot.name)

    async def _beginning(self, bus: Bus) -> tuple[int, int]:
        """The seed and the first wall time of the folder's world, or else of a new one."""
        first = await _first_record(bus)
        if first is None and await OrderLog(bus, DEFAULT_WORLD).epoch() is None:
            history_us = self._days * DAY_MS * 1_000
            return secrets.randbits(SEED_BITS), system_wall_us() - history_us
        match first:
            case Record(order=Order(CreateWorld(seed), operator=name)) if name == CREATOR:
                return int(seed, 16), first.wall_us
        raise ToolError(
            f"{self._data} holds a world that is not a demo, so no bots are let into it."
            " Run it with `midgard serve`, or give --data another folder."
        )

    async def play(self, running: Running) -> None:
        async with open_http() as http:
            operator = Client(
                running.address, running.operator_token, world=DEFAULT_WORLD, http=http
            )
            await operator.set_speed(speed_thousandths=SPEED * 1_000)
            await operator.resume_world()
            world = await operator.world()
        self._on_ready(running.address, world, self._data)
        await play_live(running.address, DEFAULT_WORLD, self._tokens)


async def _first_record(bus: Bus) -> Record | None:
    async with aclosing(RecordLog(bus, DEFAULT_WORLD).read(0)) as batches:
        async for lines in batches:
            return ChainReader(Record).read(lines[0])
    return None


def _history(seed: int, bots: list[Bot], start_us: int, days: int) -> Iterator[bytes]:
    game = Round(load_ruleset(RULESET), seed, bots, start_us, CREATOR)
    return (line for _, line in game.play(days * DAY_MS))


def _usual_or_any_port() -> int:
    try:
        socket.create_server((HOST, USUAL_PORT)).close()
    except OSError:
        return 0
    return USUAL_PORT
