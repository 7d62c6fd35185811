"""The present leaderboards, from the folded state. `rankings` has the same ones as SQL."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from midgard_contracts.errors import ProblemError
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World
from midgard_contracts.views import LeaderboardQuery, LeaderboardRow, LeaderboardView
from midgard_projections.views.paging import page

_Score = Callable[[Player], int]
# The score with its sign turned, so that the best sorts first; the id; the name.
_Entry = tuple[int, int, str]

_OF_PLAYERS: Final[Mapping[str, _Score]] = {
    "population": attrgetter("population"),
    "villages": lambda player: len(player.villages),
    "attack": attrgetter("attack_points"),
    "defence": attrgetter("defence_points"),
    "plunder": attrgetter("plunder"),
    "holds": attrgetter("strongholds_razed"),
}
_AVERAGE: Final = "alliance_average"
_OF_MEMBERS: Final[Mapping[str, _Score]] = {
    "alliance_population": _OF_PLAYERS["population"],
    "alliance_attack": _OF_PLAYERS["attack"],
    "alliance_defence": _OF_PLAYERS["defence"],
    "alliance_territory": _OF_PLAYERS["villages"],
    _AVERAGE: _OF_PLAYERS["population"],
}

PLAYER_BOARDS: Final = tuple(_OF_PLAYERS)
STANDINGS: Final = frozenset({*_OF_PLAYERS, *_OF_MEMBERS})


class Standings:
    """One whole leaderboard at one position. It is a copy, which later records leave as it is."""

    def __init__(self, world: World, name: str) -> None:
        self.position = world.position
        self._stamp = world.epoch, world.position, world.now_ms
        self._entries = sorted((_players if name in _OF_PLAYERS else _alliances)(world, name))

    def view(self, query: LeaderboardQuery) -> LeaderboardView:
        """Equal scores share a rank, and are listed by id."""
        entries = self._entries
        if query.find:
            place = next((at for at, each in enumerate(entries) if each[1] == query.find), None)
            if place is None:
                raise unranked(query)
            query = replace(query, offset=place - place % query.limit)
        shown, next_offset = page(entries[query.offset : query.offset + query.limit + 1], query)
        return LeaderboardView(*self._stamp, query.name, list(map(self._row, shown)), next_offset)

    def by_id(self) -> dict[int, LeaderboardRow]:
        """Every row, best first."""
        return {row.id: row for row in map(self._row, self._entries)}

    def _row(self, entry: _Entry) -> LeaderboardRow:
        negated, ranked, name = entry
        return LeaderboardRow(1 + bisect_left(self._entries, (negated,)), ranked, name, -negated)


def unranked(query: LeaderboardQuery) -> ProblemError:
    return ProblemError("not_found", f"{query.find} has no rank on `{query.name}`.")


def _players(world: World, name: str) -> list[_Entry]:
    score = _OF_PLAYERS[name]
    return [(-score(each), each.id, each.name) for each in world.players.values() if each.villages]


def _alliances(world: World, name: str) -> list[_Entry]:
    entries = []
    for alliance in world.alliances.values():
        members = len(alliance.members)
        score = sum(_OF_MEMBERS[name](world.players[member]) for member in alliance.members)
        if name == _AVERAGE:
            score = (2 * score + members) // (2 * members)
        entries.append((-score, alliance.id, alliance.name))
    return entries
