"""The views of villages, marches and offers, read from the folded state."""

from collections.abc import Iterable

from midgard_contracts import views
from midgard_contracts.errors import ProblemError
from midgard_contracts.state.accrual import famine_due_ms, loyalty_at, stock_at, village_loyalty_at
from midgard_contracts.state.allowances import (
    free_merchants,
    hidden_of_each,
    levels_ahead,
    merchants_of,
    oasis_slots,
)
from midgard_contracts.state.entities import Garrison, March, Offer, Village
from midgard_contracts.state.training import batch_at, village_at
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS
from midgard_contracts.visibility import Viewer, sees_inside, sees_load, sees_march
from midgard_projections.views.paging import page_of
from midgard_projections.views.players import joined_player


def visible_village(world: World, viewer: Viewer, village_id: int) -> Village:
    village = world.villages.get(village_id)
    if village is None:
        raise ProblemError("not_found", f"There is no village {village_id}. `me` lists yours.")
    if not sees_inside(viewer, village):
        raise ProblemError("forbidden", f"Village {village_id} is not yours. `me` lists yours.")
    return village


def villages_view(
    world: World, viewer: Viewer, query: views.VillagesQuery, as_of_ms: int
) -> views.VillagesView:
    ids, next_offset, cursor = page_of(
        joined_player(world, viewer).villages, lambda id_: (id_,), query
    )
    shown = [village_view(world, viewer, each, as_of_ms) for each in ids]
    return views.VillagesView(world.epoch, world.position, as_of_ms, shown, next_offset, cursor)


def village_view(world: World, viewer: Viewer, village_id: int, as_of_ms: int) -> views.VillageView:
    village, conquest = visible_village(world, viewer, village_id), world.rules.conquest
    oasis_rules = world.rules.oases
    present = village_at(world, village, as_of_ms)
    famine_ms = world.agenda.due_ms("famine", village.id)
    if present is not village:
        famine_ms = famine_due_ms(present, world.rules, as_of_ms)
    return views.VillageView(
        epoch=world.epoch,
        position=world.position,
        as_of_ms=as_of_ms,
        id=village.id,
        player_id=village.player or None,
        name=village.name,
        x=village.x,
        y=village.y,
        capital=village.capital,
        population=village.population,
        stock=stock_at(present, oasis_rules, as_of_ms),
        capacity=village.capacity,
        production=village.production,
        upkeep=present.upkeep,
        buildings=_levels(world, village),
        build_queue=[
            views.JobView(
                job.id, job.building, job.index, level, job.paid, job.done_ms, job.demolition
            )
            for job, level in zip(village.jobs, levels_ahead(world.rules, village), strict=True)
        ],
        training_queue=[
            views.BatchView(b.id, b.building, b.unit, b.left, b.next_ms, b.done_ms)
            for b in (batch_at(world, world.batches[each], as_of_ms) for each in village.batches)
        ],
        units=dict(present.units),
        oases=[
            views.HeldOasisView(o.x, o.y, o.type, loyalty_at(o, oasis_rules, as_of_ms) // GRAINS)
            for o in map(world.oases.__getitem__, village.oases)
        ],
        marches=_march_list(world, viewer, village.marches),
        incoming=_march_list(world, viewer, _incoming(world, village)),
        guests=[
            _garrison_view(world, guest)
            for guest in map(world.garrisons.__getitem__, village.guests)
            if guest.site != world.yggdrasil.id or village is world.yggdrasil
        ],
        garrisons=[_garrison_view(world, world.garrisons[own]) for own in village.abroad],
        oasis_slots=oasis_slots(oasis_rules, village),
        merchants=merchants_of(world.rules, village),
        free_merchants=free_merchants(world, village),
        offers=[_offer_view(world, world.offers[offer]) for offer in village.offers],
        famine_ms=famine_ms,
        loyalty=village_loyalty_at(village, conquest, as_of_ms) // GRAINS if conquest else None,
        hidden=hidden_of_each(world.rules, village),
    )


def marches_view(
    world: World,
    viewer: Viewer,
    query: views.MarchesQuery,
    public: Iterable[int],
    as_of_ms: int,
) -> views.MarchesView:
    """Soonest first. `public` are the ids of the marches that everyone sees."""
    ids = set(world.marches if viewer.operator else public)
    for village in _villages_of(world, viewer):
        ids.update(village.marches, _incoming(world, village))
    marches, next_offset, cursor = page_of(_seen(world, viewer, ids), _landing_order, query)
    shown = [_march_view(world, viewer, march) for march in marches]
    return views.MarchesView(world.epoch, world.position, as_of_ms, shown, next_offset, cursor)


def offers_view(world: World, query: views.OffersQuery, as_of_ms: int) -> views.OffersView:
    offers, next_offset, cursor = page_of(world.offers.values(), lambda offer: (offer.id,), query)
    shown = [_offer_view(world, offer) for offer in offers]
    return views.OffersView(world.epoch, world.position, as_of_ms, shown, next_offset, cursor)


def _villages_of(world: World, viewer: Viewer) -> list[Village]:
    player = world.players.get(viewer.player)
    return [world.villages[village] for village in player.villages] if player else []


def _levels(world: World, village: Village) -> dict[str, list[int]]:
    levels = {}
    for kind, building in world.rules.buildings.items():
        built = village.buildings.get(kind, [])
        levels[kind] = built + [0] * (building.copies - len(built))
    return levels


def _incoming(world: World, village: Village) -> list[int]:
    return village.incoming + [m for oasis in village.oases for m in world.oases[oasis].incoming]


def _landing_order(march: March) -> tuple[int, int, int]:
    return march.arrives_ms, march.departed_ms, march.id


def _seen(world: World, viewer: Viewer, ids: Iterable[int]) -> list[March]:
    marches = map(world.marches.__getitem__, ids)
    return [march for march in marches if sees_march(world, viewer, march)]


def _march_list(world: World, viewer: Viewer, ids: list[int]) -> list[views.MarchView]:
    marches = sorted(_seen(world, viewer, ids), key=_landing_order)
    return [_march_view(world, viewer, march) for march in marches]


def _march_view(world: World, viewer: Viewer, march: March) -> views.MarchView:
    home = world.villages[march.village]
    own = sees_load(viewer, march)
    return views.MarchView(
        id=march.id,
        mission=march.mission,
        player_id=march.player,
        village_id=march.village,
        from_x=home.x,
        from_y=home.y,
        x=march.x,
        y=march.y,
        departed_ms=march.departed_ms,
        arrives_ms=march.arrives_ms,
        returning=march.returning,
        at_oasis=march.target in world.oases,
        units=dict(march.units) if own else None,
        load=march.stock // GRAINS if own else None,
        merchants=march.merchants if own else None,
        building=(march.building or None) if own else None,
        offer=(march.offer or None) if own else None,
    )


def _offer_view(world: World, offer: Offer) -> views.OfferView:
    home = world.villages[offer.village]
    gives = offer.stock // GRAINS
    return views.OfferView(offer.id, offer.player, home.id, home.x, home.y, gives, offer.wants)


def _garrison_view(world: World, garrison: Garrison) -> views.GarrisonView:
    site = world.oases.get(garrison.site) or world.villages[garrison.site]
    return views.GarrisonView(
        garrison.id, garrison.player, garrison.village, site.x, site.y, dict(garrison.units)
    )
