"""`midgard whatif`: the same orders under a change."""

from typing import Annotated

import typer

from midgard_contracts.ruleset.files import load_ruleset
from midgard_services.cli.dispute_options import (
    MAX_LIMIT,
    FromOption,
    ToOption,
    open_timeline,
    period_of,
    require_one,
)
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.players import find_player
from midgard_services.operations.disputes.whatif import outcome_lines, play_again
from midgard_services.operations.sources.source import Source


def whatif(
    ruleset: Annotated[
        str | None, typer.Option(metavar="FILE", help="A ruleset file, or a built-in ruleset.")
    ] = None,
    without_player: Annotated[
        str | None, typer.Option(metavar="ID", help="The id or name of a player to take out.")
    ] = None,
    start: FromOption = None,
    end: ToOption = None,
    limit: Annotated[
        int, typer.Option(min=1, max=MAX_LIMIT, help="The most rows of a ranking to show as text.")
    ] = 10,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play the same orders under another ruleset or without a player. The log is only read."""
    require_one({"--ruleset": ruleset, "--without-player": without_player})
    period = period_of(start, end)
    rules = None if ruleset is None else load_ruleset(ruleset)
    with open_timeline(Source.choose(log, data, nats, world)) as timeline:
        without = 0 if without_player is None else find_player(timeline.names, without_player)
        outcome = play_again(timeline, period, rules, without)
    print_answer(outcome, outcome_lines(outcome, timeline.names, limit), as_json)
