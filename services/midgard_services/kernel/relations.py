"""How two players stand to each other."""

from midgard_contracts.state.world import World


def are_allies(world: World, player_id: int, other_id: int) -> bool:
    """A player is their own ally."""
    return player_id == other_id


def alliance_of(world: World, player_id: int) -> int:
    """The id of a player's alliance, or 0."""
    return 0


def require_no_treaty(world: World, player_id: int, other_id: int) -> None:
    """Refuse if the first player may not attack or scout the other, who may be 0: nobody."""


def attack_bonus_percent(world: World, attacker_id: int, defender_id: int) -> int:
    """What a declared war adds to an attack."""
    return 0
