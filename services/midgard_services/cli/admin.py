"""`midgard admin`: lists and makes worlds, and gathers the other commands for operators."""

from collections.abc import Iterator
from typing import Annotated

import typer

from midgard_services.cli import (
    admin_accounts,
    admin_keys,
    admin_moderation,
    admin_orders,
    admin_rounds,
    options,
)
from midgard_services.cli.admin_accounts import ReasonOption
from midgard_services.cli.option_groups import with_options
from midgard_services.cli.order_commands import add_order
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.operations.admin_session import in_admin_session
from midgard_services.operations.disputes.moments import date_of, game_time
from midgard_services.operations.disputes.wording import table
from midgard_services.operations.sources.source import Source, checked_world
from midgard_services.operations.worlds import WorldStatus, add_world, list_worlds
from midgard_services.server.settings import ServerSettings

app = typer.Typer(
    help="Run worlds and accounts. Each order names its operator.", no_args_is_help=True
)


@app.command()
def worlds(data: DataOption = None, nats: NatsOption = None, as_json: JsonOption = False) -> None:
    """List the worlds, with their banned players and parked due things."""
    found, unstarted = in_admin_session(Source.choose_broker(data, nats), list_worlds)
    lines = [*_world_lines(found), *(f"{name} has not been run yet." for name in unstarted)]
    print_answer({"worlds": found, "unstarted": unstarted}, lines, as_json)


@app.command()
@with_options("settings", options.new_world_options)
def create(
    *,
    name: Annotated[str, typer.Argument(help="The new world's.")],
    settings: ServerSettings,
    reason: ReasonOption = "",
    data: DataOption = None,
    nats: NatsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a world. A running server takes it up by itself."""
    checked_world(name)
    source, order = Source.choose_broker(data, nats), settings.creation()
    operator = in_admin_session(source, lambda session: add_world(session, name, order, reason))
    print_answer({"world": name, "operator": operator}, [f"Made the world {name}."], as_json)


for command in admin_rounds.COMMANDS:
    app.command()(command)
for order in (*admin_rounds.ORDERS, *admin_moderation.ORDERS, *admin_orders.ORDERS):
    add_order(app, order)
app.command()(admin_accounts.reset_password)
app.command()(admin_accounts.erase)
app.command()(admin_keys.rotate_key)
app.add_typer(admin_accounts.tokens_app, name="token")


def _world_lines(found: list[WorldStatus]) -> Iterator[str]:
    rows = [("world", "ruleset", "state", "last record", "speed", "epoch", "position", "players")]
    for each in found:
        figures = (f"{each.speed:.10g}", str(each.epoch), str(each.position), str(each.players))
        rows.append((each.name, each.ruleset, _state(each), game_time(each.at_ms), *figures))
    yield from table(rows, left=4)
    for each in found:
        if each.starts_us > system_wall_us():
            yield f"{each.name} starts at {date_of(each.starts_us)}."
        if each.registration != "open":
            yield f"Registration in {each.name}: {each.registration}"
        if each.banned:
            yield f"Banned in {each.name}: {', '.join(map(str, each.banned))}"
        for due in each.parked:
            yield f"Parked in {each.name}: {due.kind} {due.subject}"


def _state(world: WorldStatus) -> str:
    if world.is_over:
        return "won" if world.winner else "ended"
    return "paused" if world.paused else f"{world.clock} clock"
