"""The market's offers."""

from midgard_contracts.commands.villages import AcceptOffer, MakeOffer, WithdrawOffer
from midgard_contracts.events.books import Account
from midgard_contracts.events.trade import OfferEnded, OfferMade
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import March, Offer, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import NOTHING, Resources
from midgard_services.game.kernel.books import move_resources, stock_of
from midgard_services.game.kernel.guards import own_village
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import require_room
from midgard_services.game.movements.trade import (
    merchants_for,
    require_receivable,
    require_shipment,
    ship,
)
from midgard_services.game.movements.travel import way_ms


def make_offer(world: World, sender: Sender, command: MakeOffer) -> Events:
    village = own_village(world, sender, command.village)
    gives, wants = Resources.of(command.gives), Resources.of(command.wants)
    less, more = sorted((gives.total(), wants.total()))
    ratio = world.rules.trade.widest_ratio
    if command.gives.keys() == command.wants.keys() or more > less * ratio:
        detail = f"An offer gives one resource for another, between 1:{ratio} and {ratio}:1."
        raise RefusedError("invalid_offer", detail, Facts(limit=ratio))
    require_shipment(world, village, gives)
    merchants = merchants_for(world.rules, gives)
    yield OfferMade(village.player, village.id, sender.new_id, gives, wants, merchants)
    yield from move_resources(world, gives, village, world.offers[sender.new_id])


def accept_offer(world: World, sender: Sender, command: AcceptOffer) -> Events:
    buyer = own_village(world, sender, command.village)
    offer = _open_offer(world, command.offer)
    if offer.player == sender.player:
        detail = f"Offer {offer.id} is yours. Accept another player's."
        raise RefusedError("invalid_target", detail, Facts(reason="own"))
    require_shipment(world, buyer, offer.wants)
    require_room(world, buyer)
    seller = world.villages[offer.village]
    goods = stock_of(world, offer)
    require_receivable(world, buyer.player, seller.player, offer.wants)
    require_receivable(world, seller.player, buyer.player, goods)
    duration_ms = way_ms(buyer, seller.x, seller.y, world.rules.trade.merchant_speed)
    yield from ship(world, sender.new_id, offer.wants, buyer, seller, duration_ms, offer.id)
    yield from ship(world, sender.new_id + 1, goods, offer, buyer, duration_ms, offer.id)
    yield OfferEnded(offer.player, offer.id, accepted=True)


def withdraw_offer(world: World, sender: Sender, command: WithdrawOffer) -> Events:
    offer = _open_offer(world, command.offer)
    if offer.player != sender.player:
        raise RefusedError("forbidden", f"Offer {offer.id} is not yours. Name one of your own.")
    yield from take_back(world, offer)


def take_back(world: World, offer: Offer) -> Events:
    yield from move_resources(world, stock_of(world, offer), offer, world.villages[offer.village])
    yield OfferEnded(offer.player, offer.id)


def goods_of(world: World, site: Site) -> Resources:
    """A stock, with the goods of its offers as if they stood in the store."""
    goods = stock_of(world, site)
    if not (isinstance(site, Village) and site.offers and world.has(Change.OFFERS_EXPOSED)):
        return goods
    for offer in site.offers:
        goods += stock_of(world, world.offers[offer])
    return goods.capped(site.capacity)


def take_goods(world: World, amount: Resources, site: Site, sink: March | Account) -> Events:
    """Take from the store first, and then from the oldest offers. One that loses goods ends."""
    offers = [world.offers[each] for each in site.offers] if isinstance(site, Village) else []
    owed = amount.beyond(stock_of(world, site)) if offers else NOTHING
    yield from move_resources(world, amount - owed, site, sink)
    for offer in offers:
        if part := owed.capped(stock_of(world, offer)):
            yield from move_resources(world, part, offer, sink)
            yield from take_back(world, offer)
            owed -= part


def _open_offer(world: World, offer_id: int) -> Offer:
    offer = world.offers.get(offer_id)
    if offer is None:
        raise RefusedError("not_found", f"There is no offer {offer_id}. Name one that is open.")
    return offer
