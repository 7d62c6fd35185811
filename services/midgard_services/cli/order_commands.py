"""Turns a function that builds an operator's order into a command that gives it."""

import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from midgard_contracts.commands import admin
from midgard_contracts.events.books import StockSettled
from midgard_contracts.events.world import TimerSet
from midgard_contracts.views import Receipt
from midgard_services.cli.admin_accounts import ReasonOption
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.infra.history.steps import as_shown
from midgard_services.operations.admin_session import AdminSession, in_admin_session
from midgard_services.operations.disputes.moments import game_time
from midgard_services.operations.disputes.wording import phrase
from midgard_services.operations.sources.broker import world_meant
from midgard_services.operations.sources.source import Source

WorldOption = Annotated[
    str | None,
    typer.Option(envvar="MIDGARD_WORLD", metavar="NAME", help="Left out: `main`, or the only one."),
]


def add_order(app: typer.Typer, command_of: Callable[..., admin.OperatorCommand]) -> None:
    """Make a command of a function from its own arguments to an order. `player` becomes an id."""

    def run(
        *,
        reason: ReasonOption = "",
        world: WorldOption = None,
        data: DataOption = None,
        nats: NatsOption = None,
        as_json: JsonOption = False,
        **own: Any,
    ) -> None:
        async def give(session: AdminSession) -> tuple[str, admin.OperatorCommand, Receipt]:
            name = await world_meant(session.bus, world)
            if own.get("player") is not None:
                own["player"] = await session.player_id(own["player"])
            command = command_of(**own)
            return name, command, await session.send(name, replace(command, reason=reason))

        name, command, receipt = in_admin_session(Source.choose_broker(data, nats), give)
        print_answer(receipt, receipt_lines(name, command, receipt), as_json)

    *common, _ = inspect.signature(run).parameters.values()
    parameters = [*inspect.signature(command_of).parameters.values(), *common]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(command_of.__name__.replace("_", "-"), help=command_of.__doc__)(run)


def receipt_lines(world: str, command: admin.OperatorCommand, receipt: Receipt) -> Iterator[str]:
    yield f"Done in {world}: #{receipt.position}, {game_time(receipt.at_ms)}"
    yield f"  ordered {phrase(as_shown(command), {})}"
    for event in receipt.events:
        if not isinstance(event, StockSettled | TimerSet):
            yield f"  {phrase(as_shown(event), {})}"
