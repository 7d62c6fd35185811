"""`midgard suspects`: accounts that feed others, or play by a timer."""

from midgard_services.cli.dispute_options import FromOption, ToOption, period_of
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.suspects import find_suspects, suspects_lines
from midgard_services.operations.sources.indexed import open_indexed
from midgard_services.operations.sources.source import Source


def suspects(
    start: FromOption = None,
    end: ToOption = None,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find one-way flows of resources and machine-regular timing, each with its evidence."""
    period = period_of(start, end)
    with open_indexed(Source.choose(log, data, nats, world)) as indexed:
        found = find_suspects(indexed, period)
    print_answer(found, suspects_lines(found, indexed.names), as_json)
