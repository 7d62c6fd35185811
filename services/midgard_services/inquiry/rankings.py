"""The players' leaderboards, from the state."""

from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World

BOARDS: Final[Mapping[str, Callable[[Player], int]]] = {
    "population": lambda player: player.population,
    "villages": lambda player: len(player.villages),
    "attack": lambda player: player.attack_points,
    "defence": lambda player: player.defence_points,
    "plunder": lambda player: player.plunder,
    "holds": lambda player: player.strongholds_razed,
}


class Standing(NamedTuple):
    rank: int
    score: int


def ranking(world: World, board: str) -> dict[int, Standing]:
    """The players who have a village, best first. Equal scores share a rank."""
    score_of = BOARDS[board]
    scores = sorted((-score_of(each), each.id) for each in world.players.values() if each.villages)
    rank_of: dict[int, int] = {}
    return {
        player: Standing(rank_of.setdefault(negated, place), -negated)
        for place, (negated, player) in enumerate(scores, start=1)
    }
