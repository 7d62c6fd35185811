"""The map as it stands, read straight from the folded state."""

from msgspec.structs import replace

from midgard_contracts.diplomacy import relation
from midgard_contracts.state.entities import Oasis
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.views import CellView, MapQuery, MapView


def window_view(world: World, viewer: int, query: MapQuery) -> MapView:
    rows = world.grid.window(query.x, query.y, query.radius)
    cells = [cell_view(world, viewer, tile) for row in rows for tile in row]
    return MapView(world.epoch, world.position, world.now_ms, cells)


def cell_view(world: World, viewer: int, tile: int) -> CellView:
    """`viewer` is a player, or 0 for one who stands in no relation to anybody."""
    x, y = world.grid.cell(tile)
    zone, reserved = world.rules.map.zone_at(x, y), tile in world.reserved_tiles
    site = world.sites.get(tile)
    kind = kind_of(site)
    if site is None:
        return CellView(x, y, kind, zone, reserved)
    if isinstance(site, Oasis):
        held_by = site.village or None
        cell = CellView(x, y, kind, zone, reserved, site.type, dict(site.units), held_by)
    else:
        cell = CellView(x, y, kind, zone, reserved, None, None, site.id, site.name, site.population)
    if not site.player:
        return cell
    owner = world.players[site.player]
    return replace(
        cell,
        player_id=owner.id,
        player_name=owner.name,
        alliance_id=owner.alliance or None,
        alliance_tag=world.alliances[owner.alliance].tag if owner.alliance else None,
        relation=relation(world, viewer, owner.id) if viewer else None,
    )
