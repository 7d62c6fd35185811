"""Merchants, and sending resources with them."""

from msgspec.structs import replace

from midgard_contracts.commands.movements import SendResources
from midgard_contracts.events.trade import ResourcesDelivered
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import MARKET, Ruleset
from midgard_contracts.state.allowances import free_merchants
from midgard_contracts.state.entities import March, Offer, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.game.kernel.books import (
    move_resources,
    overflow_of,
    require_resources,
    stock_of,
)
from midgard_services.game.kernel.guards import own_village, require_buildings
from midgard_services.game.kernel.relations import require_at_home
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import (
    duration_of,
    require_room,
    start_of,
    target_of,
    turn_home,
)
from midgard_services.game.movements.pushing import count_shipment, require_within_limit


def send_resources(world: World, sender: Sender, command: SendResources) -> Events:
    village = own_village(world, sender, command.village)
    target = _require_customer(village, world.site_at(command.x, command.y))
    load = Resources.of(command.resources)
    require_shipment(world, village, load)
    require_room(world, village)
    require_receivable(world, sender.player, target.player, load)
    duration_ms = duration_of(world, village, command, world.rules.trade.merchant_speed)
    yield from ship(world, sender.new_id, load, village, target, duration_ms)


def merchants_land(world: World, march: March) -> Events:
    target = _require_customer(world.villages[march.village], target_of(world, march))
    load = stock_of(world, march)
    # The other side of an accepted offer has been paid, so its load is never turned away.
    if not march.offer:
        require_at_home(world, march.player, target.player)
        if not march.counted or target.player != march.watcher:
            require_within_limit(world, march.player, target.player, load)
            yield from count_shipment(world, march, target.player)
    lost = overflow_of(world, target, load)
    yield from move_resources(world, load, march, target)
    if target.player != march.player:
        yield ResourcesDelivered(target.player, target.id, march.id, march.player, load, lost)
    yield from turn_home(world, march)


def merchants_for(rules: Ruleset, load: Resources) -> int:
    return round_up(load.total(), rules.trade.merchant_carry)


def require_shipment(world: World, village: Village, load: Resources) -> None:
    require_buildings(village, {MARKET: 1}, "Trade")
    require_resources(world, village, load)
    needed, free = merchants_for(world.rules, load), free_merchants(world, village)
    if free < needed:
        carry = world.rules.trade.merchant_carry
        detail = f"Needs {needed} merchants, who carry {carry} each; there are {free} free."
        facts = Facts(needed={"merchants": needed}, present={"merchants": free})
        raise RefusedError("not_enough_merchants", detail, facts)


def require_receivable(world: World, sender_id: int, receiver_id: int, load: Resources) -> None:
    require_at_home(world, sender_id, receiver_id)
    require_within_limit(world, sender_id, receiver_id, load)


def ship(
    world: World,
    march_id: int,
    load: Resources,
    source: Village | Offer,
    target: Village,
    duration_ms: int,
    offer: int = 0,
) -> Events:
    home = source if isinstance(source, Village) else world.villages[source.village]
    start = start_of(world, home, march_id, "trade", (target.x, target.y), duration_ms, target)
    yield replace(start, merchants=merchants_for(world.rules, load), offer=offer)
    yield from move_resources(world, load, source, world.marches[march_id])
    yield from count_shipment(world, world.marches[march_id], target.player)


def _require_customer(village: Village, site: Site | None) -> Village:
    if not isinstance(site, Village) or site is village or not site.player:
        detail = "Merchants go to another village that a player owns."
        raise RefusedError("invalid_target", detail, Facts(reason="no_players_village"))
    return site
