"""`midgard demo`: a fast world with some days of history, and bots that play on."""

import os
import secrets
import shlex
import shutil
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, aclosing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Final

import typer

from midgard_contracts.chain import ChainReader
from midgard_contracts.client import Client
from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS
from midgard_services.game.genesis import SEED_BITS
from midgard_services.infra.accounts import open_accounts, open_tokens
from midgard_services.infra.bus import Bus, OrderLog, RecordLog
from midgard_services.infra.logging import LEVEL_VARIABLE
from midgard_services.infra.loopback import open_http
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.infra.worlds import import_world
from midgard_services.lab.bots.live import play_live
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import DEFAULT_WORLD
from midgard_services.server import Running, ServerSettings, run_server

HOST: Final = "127.0.0.1"
USUAL_PORT: Final = 8000
PLAYERS: Final = 50
MAX_DAYS: Final = 100
SPEED: Final = 120
# The operator on its first order, which tells a demo's world from one that people play.
CREATOR: Final = "demo"

_WELCOME: Final = """\
Midgard is running at {address}
{world.players} players, {days:.0f} days of history, {world.speed:g} times real speed.
Open it in a browser to watch and play. Ctrl-C stops it.

Look around:
  W={address}/v1/worlds/{world.name}
  curl "$W/leaderboards/population?limit=5"
  curl "$W/alliances?limit=5"
  curl "$W/map?x=0&y=0&radius=1"

Join in:
  TOKEN=$(curl -s {address}/v1/accounts -d '{{"name":"Newcomer","password":"{password}"}}' \\
    | sed 's/.*"token":"\\([^"]*\\)".*/\\1/')
  curl $W/commands -H "Authorization: Bearer $TOKEN" -d '{{"type":"join_world"}}'
  curl $W/me -H "Authorization: Bearer $TOKEN"

Query the log, and prove it:
  {midgard} sql --data {data} "SELECT mission, count(*), sum(loot) FROM battles GROUP BY ALL"
  {midgard} audit --data {data}
"""


def demo(
    port: Annotated[
        int | None,
        typer.Option(
            envvar="MIDGARD_PORT",
            min=0,
            max=65_535,
            help=f"By default {USUAL_PORT}, or a free one if that is taken.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            envvar="MIDGARD_DATA",
            metavar="DIR",
            help="Keep the world here, to resume it. By default it is deleted at the end.",
        ),
    ] = None,
    days: Annotated[
        int,
        typer.Option(envvar="MIDGARD_DAYS", min=1, max=MAX_DAYS, help="A new world's history."),
    ] = 8,
) -> None:
    """Run a fast world with bots and a history, and print its address."""
    # The services inherit this, so that their lines do not bury the welcome.
    os.environ.setdefault(LEVEL_VARIABLE, "warning")
    with ExitStack() as stack:
        data = data or Path(stack.enter_context(TemporaryDirectory(prefix="midgard-demo-")))
        port = _usual_or_any_port() if port is None else port
        settings = ServerSettings(data=data, host=HOST, port=port, world=DEFAULT_WORLD)
        show = _Show(data, days)
        run_server(settings, prepare=show.prepare, alongside=show.play)


class _Show:
    def __init__(self, data: Path, days: int) -> None:
        self._data = data
        self._days = days
        self._tokens: dict[Bot, str] = {}

    async def prepare(self, bus: Bus) -> None:
        seed, start_us = await self._beginning(bus)
        bots = roster(seed, PLAYERS)
        # With no order log, the world is new, or its import was cut short and now goes on.
        if await OrderLog(bus, DEFAULT_WORLD).epoch() is None:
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
        welcome = _WELCOME.format(
            address=running.address,
            world=world,
            days=world.now_ms / DAY_MS,
            password=secrets.token_hex(8),
            midgard=_own_command(),
            data=shlex.quote(str(self._data.absolute())),
        )
        print(welcome, flush=True)
        await play_live(running.address, DEFAULT_WORLD, self._tokens)


async def _first_record(bus: Bus) -> Record | None:
    async with aclosing(RecordLog(bus, DEFAULT_WORLD).read(0)) as batches:
        async for lines in batches:
            return ChainReader(Record).read(lines[0])
    return None


def _history(seed: int, bots: list[Bot], start_us: int, days: int) -> Iterator[bytes]:
    print(f"Playing the history: {PLAYERS} bots, up to the end of day {days}.", file=sys.stderr)
    game = Round(load_ruleset("midgard"), seed, bots, start_us, CREATOR)
    return (line for _, line in game.play(days * DAY_MS))


def _usual_or_any_port() -> int:
    try:
        socket.create_server((HOST, USUAL_PORT)).close()
    except OSError:
        return 0
    return USUAL_PORT


def _own_command() -> str:
    """After `deploy/run`, `midgard` is not on the PATH."""
    if shutil.which("midgard"):
        return "midgard"
    script = Path(sys.executable).with_name("midgard")
    return shlex.join([str(script)] if script.exists() else [sys.executable, "-m", __package__])
