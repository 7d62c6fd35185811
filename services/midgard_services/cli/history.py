"""`midgard history`: a player's orders, refusals and what befell them."""

from midgard_services.cli.dispute_options import (
    AsPlayerOption,
    FromOption,
    PlayerOption,
    ToOption,
    period_of,
    viewer_of,
)
from midgard_services.cli.printing import JsonOption, print_json, print_lines, spooling
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.history import history_of
from midgard_services.operations.disputes.players import find_player
from midgard_services.operations.disputes.wording import step_lines, who
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.indexed import open_indexed
from midgard_services.operations.sources.source import Source


def history(
    player: PlayerOption = None,
    as_player: AsPlayerOption = None,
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
    if (subject := player or as_player) is None:
        raise ToolError("Name a player with --player.")
    with open_indexed(Source.choose(log, data, nats, world)) as indexed, spooling() as steps:
        player_id, names = find_player(indexed.names, subject), indexed.names
        for step in history_of(indexed, player_id, period, viewer_of(names, as_player)):
            if as_json:
                steps.add_json(step)
            else:
                steps.add_lines(step_lines(step, names))
        if as_json:
            print_json({"player": player_id, "name": names[player_id]}, steps=steps)
        else:
            print_lines([f"History of {who(player_id, names)}: {steps.items:,} records"])
            print_lines(steps)
