"""Trade: supply one's own young villages, and swap a glut for a shortage on the market."""

from typing import Final

from midgard_contracts.commands.movements import SendResources
from midgard_contracts.commands.villages import AcceptOffer, MakeOffer, WithdrawOffer
from midgard_contracts.geometry import distance_squared
from midgard_contracts.values import DAY_MS, RESOURCES, Resource, Resources
from midgard_services.lab.bots.steward import Steward

_OFFERS_EVERY_MS: Final = 3 * DAY_MS
_OFFER_STANDS_MS: Final = 2 * DAY_MS
_FURTHEST_PARTNER: Final = 80
# A resource is a glut above this share of its store.
_GLUT_PERCENT: Final = 50
_LOT: Final = 100
_LEAST_ASKED_PERCENT: Final = 80


def trade(steward: Steward) -> None:
    village = steward.village
    if not village.merchants:
        return
    if village.offers and steward.about_every(_OFFER_STANDS_MS):
        steward.commands.append(WithdrawOffer(village.offers[0].id))
    carry = steward.free_merchants * steward.rules.trade.merchant_carry
    if carry and not (_accept_offer(steward, carry) or _supply(steward, carry)):
        _make_offer(steward, carry)


def _accept_offer(steward: Steward, carry: int) -> bool:
    """It pays only from a stock that is larger than that of what it gets."""
    village, stock = steward.village, steward.stock
    for offer in steward.sight.offers if steward.is_seat else ():
        pays, gets = getattr(stock, _main(offer.wants)), getattr(stock, _main(offer.gives))
        if (
            offer.player_id != steward.me.id
            and offer.wants.total() <= min(carry, pays - gets)
            and distance_squared(village.x, village.y, offer.x, offer.y) <= _FURTHEST_PARTNER**2
        ):
            steward.commands.append(AcceptOffer(village.id, offer.id))
            steward.stock -= offer.wants
            return True
    return False


def _supply(steward: Steward, carry: int) -> bool:
    village = steward.village
    youngest = steward.sight.villages[-1]
    if 2 * youngest.production.total() > village.production.total():
        return False
    spare = (steward.stock // 2).capped(youngest.capacity - youngest.stock)
    load = spare.capped(Resources.each(carry // len(RESOURCES)))
    if load.total() < steward.rules.trade.merchant_carry:
        return False
    goods = {each: n for each, n in zip(RESOURCES, load.amounts(), strict=True) if n > 0}
    steward.commands.append(SendResources(village.id, youngest.x, youngest.y, goods))
    steward.stock -= Resources.of(goods)
    return True


def _make_offer(steward: Steward, carry: int) -> None:
    village, stock = steward.village, steward.stock
    if village.offers or not steward.about_every(_OFFERS_EVERY_MS):
        return
    scarce, *_, plenty = sorted(RESOURCES, key=lambda each: getattr(stock, each))
    have = getattr(stock, plenty)
    amount = min(carry, (have - getattr(stock, scarce)) // 3) // _LOT * _LOT
    if amount and 100 * have >= _GLUT_PERCENT * getattr(village.capacity, plenty):
        least_percent = _LEAST_ASKED_PERCENT if steward.rules.trade.widest_ratio > 1 else 100
        asked = amount * steward.chance.between(least_percent, 100) // 100
        steward.commands.append(MakeOffer(village.id, {plenty: amount}, {scarce: asked}))
        steward.stock -= Resources.of({plenty: amount})


def _main(lot: Resources) -> Resource:
    return max(RESOURCES, key=lambda each: getattr(lot, each))
