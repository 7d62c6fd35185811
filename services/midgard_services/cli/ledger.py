"""`midgard ledger`: the books of a village or the world."""

import typer

from midgard_services.cli.dispute_options import (
    FromOption,
    ToOption,
    VillageOption,
    open_timeline,
    period_of,
)
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.ledger import ledger_lines, village_ledger, world_ledger
from midgard_services.operations.sources.indexed import open_indexed
from midgard_services.operations.sources.source import Source


def ledger(
    village: VillageOption = None,
    start: FromOption = None,
    end: ToOption = None,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the books of resources and units of a village, or else of the world.

    Exits with 1 if they do not balance.
    """
    period, source = period_of(start, end), Source.choose(log, data, nats, world)
    if village:
        with open_indexed(source) as indexed:
            books = village_ledger(indexed, village, period)
    else:
        with open_timeline(source) as timeline:
            books = world_ledger(timeline, period)
    print_answer(books, ledger_lines(books), as_json)
    raise typer.Exit(0 if books.balanced else 1)
