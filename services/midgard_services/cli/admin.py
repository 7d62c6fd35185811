"""`midgard admin`: worlds, and the orders that an operator gives them."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from midgard_contracts.commands import admin
from midgard_contracts.decoding import quoted
from midgard_contracts.events.books import StockSettled
from midgard_contracts.events.world import TimerSet
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.views import Receipt
from midgard_services.cli import admin_accounts, options
from midgard_services.cli.admin_accounts import PlayerArgument, ReasonOption
from midgard_services.cli.option_groups import with_options
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.game.genesis import parse_speed
from midgard_services.operations.admin_session import AdminSession, in_admin_session
from midgard_services.operations.audit.actions import as_shown
from midgard_services.operations.disputes.moments import game_time
from midgard_services.operations.disputes.wording import phrase, table
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import DEFAULT_WORLD, Source, checked_world
from midgard_services.operations.worlds import WorldStatus, add_world, list_worlds
from midgard_services.server.settings import ServerSettings

app = typer.Typer(
    help="Run worlds and accounts. Each order names its operator.", no_args_is_help=True
)

WorldOption = Annotated[str, typer.Option(envvar="MIDGARD_WORLD", metavar="NAME")]
VillageArgument = Annotated[int, typer.Argument(help="A village's id.")]
AmountsArgument = Annotated[list[str], typer.Argument(metavar="KIND=COUNT...")]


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


def _gives_an_order(command_of: Callable[..., admin.OperatorCommand]) -> None:
    """Make a command of a function from its own arguments to an order. `player` becomes an id."""

    def run(
        *,
        reason: ReasonOption = "",
        world: WorldOption = DEFAULT_WORLD,
        data: DataOption = None,
        nats: NatsOption = None,
        as_json: JsonOption = False,
        **own: Any,
    ) -> None:
        checked_world(world)

        async def give(session: AdminSession) -> Receipt:
            if "player" in own:
                own["player"] = await session.player_id(own["player"])
            return await session.send(world, replace(command_of(**own), reason=reason))

        receipt = in_admin_session(Source.choose_broker(data, nats), give)
        print_answer(receipt, _receipt_lines(world, receipt), as_json)

    *common, _ = inspect.signature(run).parameters.values()
    parameters = [*inspect.signature(command_of).parameters.values(), *common]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(command_of.__name__.replace("_", "-"), help=command_of.__doc__)(run)


@_gives_an_order
def pause() -> admin.PauseWorld:
    """Stop a world's clock, and refuse its players' commands."""
    return admin.PauseWorld()


@_gives_an_order
def resume() -> admin.ResumeWorld:
    """Start a world's clock again where it stopped."""
    return admin.ResumeWorld()


@_gives_an_order
def speed(factor: Annotated[str, typer.Argument(help="Game time to real time.")]) -> admin.SetSpeed:
    """Change how fast a world's time runs."""
    try:
        return admin.SetSpeed(parse_speed(factor))
    except ValueError as error:
        raise ToolError(f"The speed is {quoted(factor)}, but {error}.") from None


@_gives_an_order
def ruleset(
    source: Annotated[str, typer.Argument(help="midgard, classic or a file.")],
) -> admin.ActivateRuleset:
    """Play on under a new ruleset."""
    return admin.ActivateRuleset(load_ruleset(source))


@_gives_an_order
def ban(player: PlayerArgument) -> admin.BanPlayer:
    """Refuse a player's orders and chat in one world."""
    return admin.BanPlayer(int(player))


@_gives_an_order
def unban(player: PlayerArgument) -> admin.UnbanPlayer:
    """Lift a ban."""
    return admin.UnbanPlayer(int(player))


@_gives_an_order
def take_resources(village: VillageArgument, amounts: AmountsArgument) -> admin.TakeResources:
    """Remove resources from a village's stock."""
    return admin.TakeResources(village, _counted(amounts))


@_gives_an_order
def take_units(
    village: VillageArgument,
    amounts: AmountsArgument,
    stationed_at: Annotated[
        int | None, typer.Option(metavar="ID", help="The village or oasis, if they are abroad.")
    ] = None,
) -> admin.TakeUnits:
    """Remove a village's own units."""
    return admin.TakeUnits(village, _counted(amounts), stationed_at)


@_gives_an_order
def retry(
    kind: str,
    subject: int,
    discard: Annotated[bool, typer.Option("--discard", help="Drop it instead.")] = False,
) -> admin.RetryDue:
    """Run a parked due thing again. `admin worlds` lists them."""
    return admin.RetryDue(kind, subject, discard)


app.command()(admin_accounts.reset_password)
app.command()(admin_accounts.erase)
app.add_typer(admin_accounts.tokens_app, name="token")


def _counted(amounts: list[str]) -> dict[Any, int]:
    """The service checks the kinds, against the world's ruleset."""
    counted = {}
    for amount in amounts:
        found = re.fullmatch(r"([^=]+)=([0-9]{1,18})", amount)
        if found is None or found[1] in counted:
            raise ToolError(f"{quoted(amount)} must be like wood=500, and name its kind only once.")
        counted[found[1]] = int(found[2])
    return counted


def _receipt_lines(world: str, receipt: Receipt) -> Iterator[str]:
    yield f"Done in {world}: #{receipt.position}, {game_time(receipt.at_ms)}"
    for event in receipt.events:
        if not isinstance(event, StockSettled | TimerSet):
            yield f"  {phrase(as_shown(event), {})}"


def _world_lines(found: list[WorldStatus]) -> Iterator[str]:
    rows = [("world", "ruleset", "state", "last record", "speed", "epoch", "position", "players")]
    for each in found:
        state = "won" if each.winner else "paused" if each.paused else f"{each.clock} clock"
        figures = (f"{each.speed:.10g}", str(each.epoch), str(each.position), str(each.players))
        rows.append((each.name, each.ruleset, state, game_time(each.at_ms), *figures))
    yield from table(rows, left=4)
    for each in found:
        if each.banned:
            yield f"Banned in {each.name}: {', '.join(map(str, each.banned))}"
        for due in each.parked:
            yield f"Parked in {each.name}: {due.kind} {due.subject}"
