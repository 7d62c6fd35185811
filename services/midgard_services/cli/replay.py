"""`midgard replay`: the world, a player or a village as it stood."""

from midgard_services.cli.dispute_options import (
    AtOption,
    PlayerOption,
    VillageOption,
    moment_of,
    open_timeline,
    require_one,
)
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.disputes.players import find_player
from midgard_services.operations.disputes.scene import scene_lines, scene_of
from midgard_services.operations.sources.source import Source


def replay(
    at: AtOption = None,
    player: PlayerOption = None,
    village: VillageOption = None,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the world, a player or a village as it stood at a moment."""
    require_one({"--player": player, "--village": village}, or_none=True)
    moment = moment_of(at)
    with open_timeline(Source.choose(log, data, nats, world)) as timeline:
        player_id = None if player is None else find_player(timeline.names, player)
        with timeline.at(moment) as cursor:
            scene = scene_of(cursor, timeline.names, player_id, village)
    print_answer(scene, scene_lines(scene, timeline.names), as_json)
