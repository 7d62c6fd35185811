"""Joining the world, and where a newcomer starts."""

from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.events.players import PlayerJoined
from midgard_contracts.events.world import InvitationsChanged
from midgard_contracts.geometry import distance_squared, quadrant_of
from midgard_contracts.state.world import EMPTY_CELL, World
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.game.kernel.dice import roll
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.idleness import watch
from midgard_services.game.villages.founding import found


def join_world(world: World, sender: Sender, command: JoinWorld) -> Events:
    known = world.players.get(sender.player)
    if known and known.villages:
        detail = "You are in this world already. Read `me` for your villages."
        raise RefusedError("already_joined", detail)
    uses_left = _require_admitted(world, command.invitation)
    tile = _reserved_tile(world, sender.new_id) or _any_tile(world, sender.new_id)
    if tile is None:
        raise RefusedError("world_full", "No cell is left for a newcomer. Join another world.")
    x, y = world.grid.cell(tile)
    beginners = world.rules.beginners
    if uses_left is not None:
        yield InvitationsChanged({command.invitation: uses_left})
    yield PlayerJoined(
        player=sender.player,
        name=sender.name,
        quadrant=quadrant_of(x, y),
        shield_until_ms=world.now_ms + beginners.shield_hours * HOUR_MS,
        bonus_until_ms=world.now_ms + beginners.bonus_days * DAY_MS,
    )
    yield from found(world, sender.player, sender.new_id, x, y)
    yield from watch(world, world.players[sender.player])


def _require_admitted(world: World, code_hash: str) -> int | None:
    """How often the code can be used after this, if one is needed."""
    if world.registration == "closed":
        raise RefusedError("registration_closed", "This world takes no new players. Join another.")
    if world.registration != "invitation":
        return None
    if code_hash not in world.invitations:
        detail = "This world needs an `invitation` code that is not used up. Ask its operator."
        raise RefusedError("invalid_invitation", detail)
    return world.invitations[code_hash] - 1


def _reserved_tile(world: World, village_id: int) -> int | None:
    cells = world.cells
    quadrants = sorted(range(4), key=world.quadrant_players.__getitem__)
    for zone in world.rules.map.spawn_zones:
        for quadrant in quadrants:
            if free := [tile for tile in world.spawn_tiles[zone][quadrant] if not cells[tile]]:
                if world.rules.beginners.start_together:
                    return _nearest_roomy(world, world.spawn_tiles[zone][quadrant][0], free)
                start = roll(world.seed, "spawn", village_id, len(free))
                return world.spacing.first_roomy(free[start:] + free[:start]) or free[start]
    return None


def _nearest_roomy(world: World, centre: int, free: list[int]) -> int:
    """A quadrant fills outwards from one cell, which the seed chose."""
    x, y = world.grid.cell(centre)
    nearest = sorted(free, key=lambda tile: distance_squared(x, y, *world.grid.cell(tile)))
    return world.spacing.first_roomy(nearest) or nearest[0]


def _any_tile(world: World, village_id: int) -> int | None:
    cells, rules = world.cells, world.rules.map
    start = roll(world.seed, "spawn", village_id, len(cells))
    for begin, end in ((start, len(cells)), (0, start)):
        tile = cells.find(EMPTY_CELL, begin, end)
        while tile >= 0:
            if rules.zone_at(*world.grid.cell(tile)) in rules.spawn_zones:
                return tile
            tile = cells.find(EMPTY_CELL, tile + 1, end)
    return None
