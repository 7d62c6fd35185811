"""How players and alliances stand to each other, and what each role may do."""

from collections.abc import Mapping
from typing import Final, Literal

from midgard_contracts.commands.alliances import Role, Stance
from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.world import World
from midgard_contracts.values import Relation

Power = Literal[
    "invite",
    "answer applications",
    "post notices",
    "expel",
    "change roles",
    "conduct diplomacy",
    "change the description",
    "plan attacks",
    "hand over the lead",
    "dissolve the alliance",
]

RANK: Final[Mapping[Role, int]] = {"karl": 0, "hirdman": 1, "thane": 2, "jarl": 3}

LEAST_ROLE: Final[Mapping[Power, Role]] = {
    "invite": "hirdman",
    "answer applications": "hirdman",
    "post notices": "hirdman",
    "expel": "hirdman",
    "change roles": "thane",
    "conduct diplomacy": "thane",
    "change the description": "thane",
    "plan attacks": "thane",
    "hand over the lead": "jarl",
    "dissolve the alliance": "jarl",
}


def may(role: Role, power: Power) -> bool:
    return RANK[role] >= RANK[LEAST_ROLE[power]]


def alliance_with(world: World, player_id: int) -> Alliance | None:
    """The alliance that has this player as a member."""
    player = world.players.get(player_id)
    return world.alliances[player.alliance] if player and player.alliance else None


def stance(alliance: Alliance | None, other_id: int) -> Stance:
    """How an alliance stands to another, or to 0, which is none. It is its own ally."""
    if alliance is None:
        return "neutral"
    if alliance.id == other_id:
        return "ally"
    treaty = alliance.treaties.get(other_id)
    return treaty.state if treaty else "neutral"


def relation(world: World, player_id: int, other_id: int) -> Relation:
    """How a player stands to another. Either may be 0, which is nobody."""
    other = world.players.get(other_id)
    if other is None:
        return "neutral"
    if player_id == other_id:
        return "own"
    return stance(alliance_with(world, player_id), other.alliance)


def members_in(world: World, alliance: Alliance, *states: Stance) -> list[int]:
    """The members of the other alliances that stand to this one in any of these states."""
    members: list[int] = []
    for other, treaty in alliance.treaties.items():
        if treaty.state in states:
            members += world.alliances[other].members
    return members
