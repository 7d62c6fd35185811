"""The views of a march's target and of farm lists, read from the folded state."""

from midgard_contracts import views
from midgard_contracts.diplomacy import relation
from midgard_contracts.errors import ProblemError
from midgard_contracts.state import protection
from midgard_contracts.state.entities import Site, Village
from midgard_contracts.state.farm_lists import Farm
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.visibility import Viewer
from midgard_projections.views.players import joined_player
from midgard_projections.views.villages import visible_village


def target_view(
    world: World, viewer: Viewer, query: views.TargetQuery, as_of_ms: int
) -> views.TargetView:
    if not world.grid.holds(query.x, query.y):
        edge = world.grid.radius
        raise ProblemError("invalid_request", f"`x` and `y` must be from {-edge} to {edge} here.")
    site = world.site_at(query.x, query.y)
    home = visible_village(world, viewer, query.village) if query.village else None
    attack_ms, raid_ms = _waits(world, home, site)
    keeper = world.keeper_of(site) if site else 0
    attacker, defender = (
        world.players.get(viewer.player),
        world.players.get(site.player if site else 0),
    )
    village = site if isinstance(site, Village) else None
    is_own = attacker is not None and attacker is defender
    return views.TargetView(
        epoch=world.epoch,
        position=world.position,
        as_of_ms=as_of_ms,
        x=query.x,
        y=query.y,
        kind=kind_of(site),
        player_id=keeper or None,
        tier=(village.npc.tier or None) if village and village.npc else None,
        protection=_protection(world, site, as_of_ms),
        conquerable=bool(
            world.rules.conquest
            and village
            and not is_own
            and protection.is_conquerable(world, village)
        ),
        next_attack_ms=attack_ms if attack_ms > as_of_ms else None,
        next_raid_ms=raid_ms if raid_ms > as_of_ms else None,
        attacker_population=attacker.population if attacker else None,
        defender_population=defender.population if defender else None,
        at_war=relation(world, viewer.player, keeper) == "enemy",
    )


def farm_lists_view(world: World, viewer: Viewer, as_of_ms: int) -> views.FarmListsView:
    lists = [
        views.FarmListView(
            saved.id,
            saved.village,
            saved.name,
            [
                _farm(world, world.villages[saved.village], each, as_of_ms)
                for each in saved.farms.values()
            ],
        )
        for saved in map(world.farm_lists.__getitem__, joined_player(world, viewer).farm_lists)
    ]
    return views.FarmListsView(world.epoch, world.position, as_of_ms, lists)


def _farm(world: World, home: Village, farm: Farm, as_of_ms: int) -> views.FarmView:
    site = world.site_at(farm.x, farm.y)
    protected = _protection(world, site, as_of_ms)
    raid_ms = max(_waits(world, home, site)[1], (protected and protected.until_ms) or 0)
    next_ms = raid_ms if raid_ms > as_of_ms else None
    return views.FarmView(farm.x, farm.y, farm.units, farm.last, farm.skipped, next_ms, protected)


def _waits(world: World, home: Village | None, site: Site | None) -> tuple[int, int]:
    """From when on fair play lets a village attack a cell, and raid it."""
    if not (home and site and site.player):
        return 0, 0
    tile = world.grid.tile(site.x, site.y)
    attack_ms = protection.cooldown_ends_ms(world, home, tile)
    return attack_ms, max(attack_ms, protection.raid_limit_ends_ms(world, home, tile))


def _protection(world: World, site: Site | None, as_of_ms: int) -> views.ProtectionView | None:
    found = protection.protection_of(world, site, as_of_ms) if site else None
    return views.ProtectionView(found.reason, found.until_ms) if found else None
