"""`midgard explain`: a battle's arithmetic, or the causes behind a march, village or player."""

from typing import Annotated

import typer

from midgard_services.cli.dispute_options import (
    MAX_LIMIT,
    AsPlayerOption,
    AtOption,
    PlayerOption,
    VillageOption,
    moment_of,
    require_one,
    viewer_of,
)
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.infra.history.mentions import Subject
from midgard_services.operations.disputes.battles import battle_at, battle_lines
from midgard_services.operations.disputes.causes import causes_lines, causes_of
from midgard_services.operations.disputes.players import find_player
from midgard_services.operations.sources.indexed import open_indexed
from midgard_services.operations.sources.source import Source


def explain(
    battle: Annotated[
        str | None, typer.Option(metavar="POSITION", help="The position of a battle's record.")
    ] = None,
    march: Annotated[int | None, typer.Option(metavar="ID", min=1, help="A march's id.")] = None,
    village: VillageOption = None,
    player: PlayerOption = None,
    at: AtOption = None,
    as_player: AsPlayerOption = None,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LIMIT, help="The most steps to show.")] = 30,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Work a battle out step by step, or trace a march, village or player back to its orders.

    Exits with 1 if a battle does not come out as it is recorded.
    """
    require_one({"--battle": battle, "--march": march, "--village": village, "--player": player})
    if battle is not None:
        require_one({"--battle": battle, "--at": at})
    moment = moment_of(at if battle is None else battle)
    with open_indexed(Source.choose(log, data, nats, world)) as indexed:
        names, viewer = indexed.names, viewer_of(indexed.names, as_player)
        if battle is not None:
            working = battle_at(indexed, moment, viewer)
            print_answer(working, battle_lines(working, names), as_json)
            raise typer.Exit(0 if working.as_recorded else 1)
        subject: Subject = "march" if march else "village" if village else "player"
        subject_id = march or village or find_player(names, player or "")
        causes = causes_of(indexed, subject, subject_id, moment, limit, viewer)
    print_answer(causes, causes_lines(causes, names), as_json)
