"""`midgard history`: a player's orders, refusals and what befell them."""

from typing import Annotated

import typer

from midgard_services.cli.dispute_options import FromOption, ToOption, open_timeline, period_of
from midgard_services.cli.printing import JsonOption, print_json, print_lines, spooling
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.history import history_of
from midgard_services.operations.disputes.wording import step_lines, who
from midgard_services.operations.sources.source import Source


def history(
    player: Annotated[str, typer.Option("--player", metavar="NAME", help="A player's name or id.")],
    start: FromOption = None,
    end: ToOption = None,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a player's orders and refusals, and what befell them."""
    period = period_of(start, end)
    with open_timeline(Source.choose(log, data, nats, world)) as timeline, spooling() as steps:
        player_id, names = timeline.player(player), timeline.names
        for step in history_of(timeline, player_id, period):
            if as_json:
                steps.add_json(step)
            else:
                steps.add_lines(step_lines(step, names))
        if as_json:
            print_json({"player": player_id, "name": names[player_id]}, steps=steps)
        else:
            print_lines([f"History of {who(player_id, names)}: {steps.items:,} records"])
            print_lines(steps)
