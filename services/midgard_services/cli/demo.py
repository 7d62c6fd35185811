"""`midgard demo`: a fast world with some days of history, and bots that play on."""

import os
import secrets
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated, Final

import typer

from midgard_contracts.values import DAY_MS
from midgard_contracts.views import WorldView
from midgard_services.infra.logging import LEVEL_VARIABLE
from midgard_services.lab.demo import PLAYERS, USUAL_PORT, run_demo

MAX_DAYS: Final = 100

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

Every event is also on NATS, as midgard.{world.name}.events.TYPE. The URL is in {data}/feed-url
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
    run_demo(data, port, days, _announce_history, _welcome)


def _announce_history(days: int) -> None:
    print(f"Playing the history: {PLAYERS} bots, up to the end of day {days}.", file=sys.stderr)


def _welcome(address: str, world: WorldView, data: Path) -> None:
    welcome = _WELCOME.format(
        address=address,
        world=world,
        days=world.now_ms / DAY_MS,
        password=secrets.token_hex(8),
        midgard=_own_command(),
        data=shlex.quote(str(data.absolute())),
    )
    print(welcome, flush=True)


def _own_command() -> str:
    """After `deploy/run`, `midgard` is not on the PATH."""
    if shutil.which("midgard"):
        return "midgard"
    script = Path(sys.executable).with_name("midgard")
    return shlex.join([str(script)] if script.exists() else [sys.executable, "-m", __package__])
