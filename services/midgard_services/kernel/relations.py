"""How two players stand to each other."""

from midgard_contracts.state.world import World


def are_allies(world: World, player_id: int, other_id: int) -> bool:
    """A player is their own ally."""
    return player_id == other_id
