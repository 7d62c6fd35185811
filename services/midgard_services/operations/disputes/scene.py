"""The world, a player or a village as it stood at a moment."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, Final

import msgspec

from midgard_contracts.state.digest import state_digest
from midgard_contracts.visibility import Viewer
from midgard_projections.views.rankings import rank_players
from midgard_projections.views.villages import village_view
from midgard_services.infra.history.steps import Names
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import date_of, game_time
from midgard_services.operations.disputes.timeline import Cursor
from midgard_services.operations.disputes.wording import labelled, listed, table, who

Scene = dict[str, Any]

LEADERS: Final = 10

_OPERATOR: Final = Viewer(operator=True)


def scene_of(cursor: Cursor, names: Names, player: int | None, village: int | None) -> Scene:
    world = cursor.world
    stamp = {"position": world.position, "hash": world.hash, "at_ms": cursor.at_ms}
    stamp["wall_us"] = world.wall_us
    if village is not None:
        return stamp | {"village": _village(cursor, names, village)}
    if player is not None:
        return stamp | {"player": _player(cursor, names, player)}
    return stamp | {"world": _world(cursor, names)}


def _world(cursor: Cursor, names: Names) -> Scene:
    world = cursor.world
    standings = rank_players(world)["population"]
    return {
        "ruleset": world.rules.name,
        "epoch": world.epoch,
        "paused": world.clock.paused,
        "winner": msgspec.to_builtins(world.winner),
        "player_count": len(standings),
        "village_count": sum(len(player.villages) for player in world.players.values()),
        "march_count": len(world.marches),
        "state_digest": state_digest(world),
        "leaders": [
            {"rank": row.rank, "id": row.id, "name": names[row.id], "population": row.score}
            for row in islice(standings.values(), LEADERS)
        ],
    }


def _player(cursor: Cursor, names: Names, player_id: int) -> Scene:
    world = cursor.world
    if (player := world.players.get(player_id)) is None:
        raise DisputeError(f"{who(player_id, names)} had not joined by {game_time(cursor.at_ms)}.")
    standings = {board: rows.get(player_id) for board, rows in rank_players(world).items()}
    fields: Scene = msgspec.to_builtins(player)
    return fields | {
        "name": names[player_id],
        "ranks": {board: standing.rank for board, standing in standings.items() if standing},
        "villages": [_village(cursor, names, village) for village in player.villages],
    }


def _village(cursor: Cursor, names: Names, village_id: int) -> Scene:
    if village_id not in cursor.world.villages:
        raise DisputeError(
            f"There was no village {village_id} on {game_time(cursor.at_ms)}."
            " `replay --player` lists a player's, and `explain --village` tells what became of one."
        )
    view: Scene = msgspec.to_builtins(
        village_view(cursor.world, _OPERATOR, village_id, cursor.at_ms)
    )
    view["name"] = names.of_village(cursor.world.villages[village_id].player, view["name"])
    return {
        key: value for key, value in view.items() if key not in ("epoch", "position", "as_of_ms")
    }


def scene_lines(scene: Scene, names: Names) -> Iterator[str]:
    yield (
        f"As of {game_time(scene['at_ms'])}, after position {scene['position']}"
        f" (logged {date_of(scene['wall_us'])})"
    )
    for kind in ("world", "player", "village"):
        if kind in scene:
            yield from _section(kind, scene[kind], names)


def _section(kind: str, fields: Mapping[str, Any], names: Names) -> Iterator[str]:
    yield ""
    yield f"{kind.capitalize()} {fields.get('id', '')}".rstrip()
    rows: list[tuple[str, str]] = []
    for label, text in labelled(fields, names):
        value = fields.get(label)
        if label == "buildings" and value:
            built = ((name, levels) for name, levels in value.items() if any(levels))
            rows.append((label, ", ".join(f"{n} {'/'.join(map(str, ls))}" for n, ls in built)))
        elif isinstance(value, list | tuple) and all(isinstance(each, dict) for each in value):
            if label != "villages":
                rows += (("" if n else label, listed(each, names)) for n, each in enumerate(value))
        elif label != "id":
            rows.append((label, text))
    yield from table(rows, left=2)
    for village in fields.get("villages", ()):
        yield from _section("village", village, names)
