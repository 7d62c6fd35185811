"""Folding the events of the market."""

from typing import Final

from midgard_contracts.events.trade import (
    OfferEnded,
    OfferMade,
    ResourcesDelivered,
    ShipmentCounted,
)
from midgard_contracts.evolve.players import touch_player
from midgard_contracts.evolve.villages import touch_village
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.entities import Offer
from midgard_contracts.state.world import Appliers, World
from midgard_contracts.values import DAY_MS, NOTHING


def _offer_made(world: World, event: OfferMade) -> None:
    offer = Offer(event.offer, event.player, event.village, event.wants, event.merchants, NOTHING)
    world.offers[offer.id] = offer
    world.touched.append(offer)
    touch_village(world, offer.village).offers.append(offer.id)


def _offer_ended(world: World, event: OfferEnded) -> None:
    offer = world.offers.pop(event.offer)
    if offer.stock:
        raise ValueError(f"offer {offer.id} ends with goods in it")
    world.touched.append(offer)
    touch_village(world, offer.village).offers.remove(offer.id)


def _shipment_counted(world: World, event: ShipmentCounted) -> None:
    player = touch_player(world, event.player)
    player.shipped, player.shipped_day = event.total, world.now_ms // DAY_MS
    world.marches[event.march].counted = True


APPLY: Final[Appliers] = {
    OfferMade: _offer_made,
    OfferEnded: _offer_ended,
    ResourcesDelivered: only_tells,
    ShipmentCounted: _shipment_counted,
}
